"""A case is one document as a pipeline saw it."""

from dataclasses import dataclass
from functools import cached_property

from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.entry import Explaining
from kpe_spark.methods.common.reasons import Scored
from kpe_spark.methods.common.selection import Selection, select
from kpe_spark.methods.registry import METHODS
from kpe_spark.pipeline import Pipeline
from kpe_spark.text.analysis import analyse


@dataclass(frozen=True)
class Case(Scored):
    pipeline: Pipeline
    offered: Context  # with the method's own candidates, or with the vocabulary's terms
    offered_scores: Array

    @classmethod
    def of(cls, pipeline: Pipeline, title: str, text: str) -> "Case":
        scored = pipeline.scored(analyse([title], [text], pipeline.language, pipeline.stop_words))
        return cls(pipeline.method, *scored, pipeline.stop_words, pipeline, *pipeline.on_offer(*scored))

    @property
    def explaining(self) -> Explaining:
        return METHODS[self.pipeline.settings["method"]].explaining

    @cached_property
    def returned(self) -> Selection:
        return self.selected(self.pipeline.top_k, self.pipeline.min_score)

    def selected(self, top_k: int | None, min_score: float | None = None) -> Selection:
        return select(self.offered, self.offered_scores, self.method.cut, top_k, min_score)
