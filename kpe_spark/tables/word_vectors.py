"""Each word's key has a short vector, and words of like meaning point the same way."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kpe_spark.bundled import Asset
from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.lookup import PACKED_BITS, Lookup

WORD_VECTORS = "word_vectors"
DIMENSIONS = 64
_ROWS = "word_vector_rows"
_STEPS = 127  # of a stored component, for a length of one
STEP = np.float32(1 / _STEPS)


@dataclass(frozen=True)
class WordVectors:
    rows: Lookup
    vectors: Array  # int8; row 0 is all zeros, for unknown words

    @classmethod
    def of(cls, key_hash: Array, vectors: Array) -> "WordVectors":
        order = np.argsort(key_hash)
        unit = vectors[order] / np.linalg.norm(vectors[order], axis=1, keepdims=True)
        stored = np.vstack([np.zeros_like(unit[:1]), np.rint(unit * _STEPS)]).astype(np.int8)
        return cls(Lookup.of(key_hash[order], np.arange(1, len(stored)), PACKED_BITS), stored)

    def of_words(self, key_hash: Array) -> tuple[Array, Array]:
        """Returns a row of int8 for each key, and a last one of zeros; and whether each key has a vector."""
        rows = np.append(self.rows[key_hash].astype(np.intp), 0)
        return self.vectors.take(rows, axis=0), rows[:-1] > 0

    def arrays(self) -> dict[str, Array]:
        return {_ROWS: self.rows.packed(), WORD_VECTORS: self.vectors}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "WordVectors":
        rows, vectors = Lookup.unpack(arrays[_ROWS]), arrays[WORD_VECTORS]
        if vectors.shape[1:] != (DIMENSIONS,) or vectors.dtype != np.int8 or rows.counts.max(initial=0) >= len(vectors):
            raise ValueError("its word vectors do not fit their keys")
        return cls(rows, vectors)


@cache
def bundled_vectors() -> WordVectors:
    return WordVectors.from_arrays(Asset(WORD_VECTORS).arrays())
