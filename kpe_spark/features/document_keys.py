"""This module tells which candidates are among their own document's labels."""

from dataclasses import dataclass

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.text.keys import hash_texts
from kpe_spark.text.words import is_member


@dataclass(frozen=True)
class DocumentKeys:
    """This holds a set of keys for each document of a batch."""

    salted_hashes: Array

    @classmethod
    def of(cls, keys: list[set[str]]) -> "DocumentKeys":
        document = np.repeat(np.arange(len(keys), dtype=np.uint64), [len(found) for found in keys])
        return cls(np.sort(hash_texts([key for found in keys for key in found]) + document))

    def has(self, key_hash: Array, document: Array) -> Array:
        return is_member(key_hash + document.astype(np.uint64), self.salted_hashes)
