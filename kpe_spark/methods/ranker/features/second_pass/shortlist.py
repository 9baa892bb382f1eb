"""A shortlist has each document's best candidates by the first pass."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array, best_of_each, owners

LEAST = 1e-4  # keeps logarithms of probabilities in the range that models have seen


@dataclass(frozen=True)
class Length:
    """This is a shortlist's length.

    Past the `fewest`, it takes only candidates whose probability is above the `floor`.
    """

    most: int
    fewest: int = 0
    floor: float = -1.0


@dataclass(frozen=True)
class Shortlist:
    """Each document's best come first."""

    context: Context
    offsets: Array
    chosen: Array  # where each stands among all the candidates
    probability: Array

    @classmethod
    def of(cls, context: Context, probability: Array, length: Length) -> "Shortlist":
        offsets = context.candidates.offsets
        chosen, offsets = best_of_each(probability, offsets, length.most, length.floor, length.fewest)
        return cls(context, offsets, chosen, np.clip(probability[chosen], LEAST, 1 - LEAST).astype(np.float32))

    def __len__(self) -> int:
        return len(self.chosen)

    @cached_property
    def document(self) -> Array:
        return owners(self.offsets)

    @cached_property
    def key_hash(self) -> Array:
        return self.context.candidates.key_hash[self.chosen]

    @cached_property
    def first(self) -> Array:
        """Returns the first token of each one's first occurrence."""
        return self.context.candidates.first[self.chosen].astype(np.int64)

    @cached_property
    def end(self) -> Array:
        return self.first + self.context.candidates.length[self.chosen]

    @cached_property
    def edge_words(self) -> Array:
        """Gives a row each for the first word if there are several, the last, and the words before and after. -1 is
        none.
        """
        batch, first, end = self.context.batch, self.first, self.end
        starts = np.append(batch.sentence_start, True)
        tokens = np.stack([first, end - 1, first - 1, end])
        absent = np.stack([end - first == 1, np.zeros(len(self), np.bool_), starts[first], starts[end]])
        return np.where(absent, np.int32(-1), batch.word.take(tokens, mode="clip"))

    def total(self, values: Array) -> Array:
        """Returns, for each candidate, the sum over its document's shortlist."""
        return np.bincount(self.document, values)[self.document].astype(np.float32)
