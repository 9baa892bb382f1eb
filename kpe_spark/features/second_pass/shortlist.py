"""Each document's best candidates by the first pass."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kpe_spark.arrays import Array, kth_greatest, offsets_of, ranges
from kpe_spark.features.context import Context

_LEAST = 1e-4  # keeps logarithms of probabilities in the range that models have seen


@dataclass(frozen=True)
class Shortlist:
    context: Context  # of the shortlisted alone, each document's best first
    chosen: Array  # where each stands among all the candidates
    probability: Array

    @classmethod
    def of(cls, context: Context, probability: Array, size: int) -> "Shortlist":
        candidates = context.candidates
        good = np.flatnonzero(probability >= kth_greatest(probability, candidates.offsets, size)[candidates.document])
        document = candidates.document[good]
        sizes = np.minimum(np.diff(candidates.offsets), size)
        ranked = good[np.lexsort((-probability[good], document))]
        chosen = ranked[ranges(document.searchsorted(np.arange(len(sizes))), sizes)]
        few = replace(context, candidates=candidates.take(chosen, offsets_of(sizes)))
        return cls(few, chosen, np.clip(probability[chosen], _LEAST, 1 - _LEAST).astype(np.float32))

    @cached_property
    def document(self) -> Array:
        return self.context.candidates.document

    def total(self, values: Array) -> Array:
        """For each candidate, the sum over its document's shortlist."""
        return np.bincount(self.document, values)[self.document].astype(np.float32)
