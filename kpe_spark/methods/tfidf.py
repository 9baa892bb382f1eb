"""`tfidf` scores a phrase by its count in the document times its inverse document frequency."""

from dataclasses import dataclass

import numpy as np

from kpe_spark.candidates.phrases import Candidates, find_candidates
from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.dropped import NOUN_PHRASE_CHECKS
from kpe_spark.methods.common.entry import Entry, Explaining, Given
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.reasons import PRODUCT, Explainer, Explanation, Reason, Scored, times
from kpe_spark.tables.ngram_table import NGRAM_COUNTS
from kpe_spark.text.batch import Batch

_SHARE_OF_BEST, _MOST = 0.5, 15


@dataclass(frozen=True)
class Tfidf(Method):
    table_kinds: tuple[str] = ("idf",)

    def candidates(self, batch: Batch, stop_keys: frozenset[str]) -> Candidates:
        return find_candidates(batch, stop_keys)

    def score(self, context: Context) -> Array:
        table, candidates = context.table(*self.table_kinds), context.candidates
        df = table.df[candidates.key_hash].astype(np.float64)
        # The 2 keeps a phrase that is in every document, as in a corpus of one, above zero.
        return candidates.count * np.log((table.documents + 2) / (df + 1))

    def cut(self, ranked_scores: Array) -> int:
        return min(int(np.count_nonzero(ranked_scores >= _SHARE_OF_BEST * ranked_scores[0])), _MOST)


def load(given: Given) -> Tfidf:
    only_counts = given.statistics.given(NGRAM_COUNTS) and not given.statistics.given("idf")
    return Tfidf((NGRAM_COUNTS if only_counts else "idf",))


def tfidf_explainer(case: Scored, method: Tfidf) -> Explainer:
    table, candidates = case.context.table(*method.table_kinds), case.context.candidates

    def explain(candidate: int) -> Explanation:
        count, df = int(candidates.count[candidate]), int(table.df[candidates.key_hash[[candidate]]][0])
        rarity = f"the IDF table has it in {df:,} of {table.documents:,} documents"
        idf = float(case.scores[candidate]) / count
        return Explanation(PRODUCT, 1.0, [Reason("tf", f"occurs {times(count)}", count), Reason("idf", rarity, idf)])

    return explain


ENTRY = Entry("tfidf", load, Explaining(tfidf_explainer, NOUN_PHRASE_CHECKS))
