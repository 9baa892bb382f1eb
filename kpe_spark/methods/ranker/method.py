"""This module makes the ranker a method of the pipeline."""

from dataclasses import dataclass
from typing import Any

from kpe_spark.candidates.phrases import Candidates, find_candidates
from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.model_files import StoredModel
from kpe_spark.methods.common.selection import best_expected_f1
from kpe_spark.methods.ranker.model import DEFAULT_STYLE, RankerModel, bundled_ranker
from kpe_spark.text.batch import Batch


@dataclass(frozen=True)
class Ranker(Method):
    source: RankerModel | str = DEFAULT_STYLE  # a style stands for its bundled model, which is never sent to workers
    table_kinds = ("idf", "titles")

    @property
    def model(self) -> RankerModel:
        return bundled_ranker(self.source) if isinstance(self.source, str) else self.source

    def recorded_settings(self) -> dict[str, Any]:
        return {"style": self.model.style}

    def stored(self) -> StoredModel:
        return self.model.stored()

    def candidates(self, batch: Batch, stop_keys: frozenset[str]) -> Candidates:
        return find_candidates(batch, stop_keys)

    def score(self, context: Context) -> Array:
        return self.model.score(context)

    def cut(self, ranked_scores: Array) -> int:
        return best_expected_f1(ranked_scores)
