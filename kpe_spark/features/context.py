"""What features are computed from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np

from kpe_spark.arrays import Array, Distinct
from kpe_spark.candidates.phrases import Candidates
from kpe_spark.compiled import kernel
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.batch import Batch
from kpe_spark.text.words import NUMBER

Columns: TypeAlias = Iterator[tuple[str, Array]]


@dataclass(frozen=True)
class Context:
    batch: Batch
    candidates: Candidates
    statistics: Statistics
    warnings: list[tuple[int, str]] = field(default_factory=list, kw_only=True)  # a method's, by document

    @cached_property
    def document_length(self) -> Array:
        """For each candidate, the tokens in its document."""
        return np.diff(self.batch.token_offsets).astype(np.float32)[self.candidates.document]

    @cached_property
    def last(self) -> Array:
        """The last token of each candidate's first occurrence."""
        return self.candidates.first + self.candidates.length - 1

    @property
    def terms(self) -> Distinct:
        return self.batch.terms

    def over_words(self, name: str, of_token: Array) -> Columns:
        """The least, mean and greatest value among a candidate's words, and that of its last word."""
        of_token = of_token.astype(np.float32, copy=False)
        summary = np.empty((4, len(self.candidates)), np.float32)
        _summarise(of_token, self.batch.role, self.candidates.first, self.candidates.length, summary)
        yield from zip((f"{name}_{part}" for part in ("min", "mean", "max", "last")), summary, strict=True)


def log1p(values: Array) -> Array:
    return np.log(values.astype(np.float32, copy=False) + np.float32(1))


@kernel
def _summarise(of_token: Array, role: Array, first: Array, length: Array, summary: Array) -> None:
    for candidate in range(len(first)):
        least = greatest = total = value = of_token[first[candidate]]
        words = 1
        for at in range(first[candidate] + 1, first[candidate] + length[candidate]):
            if role[at] <= NUMBER:
                value = of_token[at]
                least, greatest = min(least, value), max(greatest, value)
                total += value
                words += 1
        summary[0, candidate], summary[1, candidate] = least, total / words
        summary[2, candidate], summary[3, candidate] = greatest, value
