"""A context holds what the features of a batch's candidates are computed from."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kpe_spark.candidates.phrases import Candidates
from kpe_spark.kernels.arrays import Array, Distinct
from kpe_spark.tables.ngram_table import NgramTable
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.batch import Batch


@dataclass(frozen=True)
class Context:
    batch: Batch
    candidates: Candidates
    statistics: Statistics
    warnings: list[tuple[int, str]] = field(default_factory=list, kw_only=True)  # a method's, by document

    @cached_property
    def document_length(self) -> Array:
        """Gives, for each candidate, the number of tokens in its document."""
        return np.diff(self.batch.token_offsets).astype(np.float32)[self.candidates.document]

    @property
    def terms(self) -> Distinct:
        return self.batch.terms

    def table(self, kind: str) -> NgramTable:
        """Returns the user's table of this kind, or else the language's."""
        return self.statistics.table(kind, self.batch.language)

    def scaled_df(self, kind: str, key_hash: Array, words: Array | int = 1) -> Array:
        """Returns document frequencies on the scale of the language's own table."""
        return self.statistics.scaled_df(kind, self.batch.language, key_hash, words)
