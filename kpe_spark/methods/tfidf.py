"""`tfidf`: count in the document times inverse document frequency."""

from dataclasses import dataclass

import numpy as np

from kpe_spark.candidates.phrases import Candidates, find_candidates
from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array
from kpe_spark.text.batch import Batch

_SHARE_OF_BEST, _MOST = 0.5, 15


@dataclass(frozen=True)
class Tfidf:
    table_kinds: tuple[str] = ("idf",)

    def stored(self) -> None:
        return None

    def candidates(self, batch: Batch, stop_keys: frozenset[str]) -> Candidates:
        return find_candidates(batch, stop_keys)

    def score(self, context: Context) -> Array:
        table, candidates = context.table(*self.table_kinds), context.candidates
        df = table.df[candidates.key_hash].astype(np.float64)
        # The 2 keeps a phrase that is in every document, as in a corpus of one, above zero.
        return candidates.count * np.log((table.documents + 2) / (df + 1))

    def cut(self, ranked_scores: Array) -> int:
        return min(int(np.count_nonzero(ranked_scores >= _SHARE_OF_BEST * ranked_scores[0])), _MOST)
