"""Samples are drawn by a hash of the id, so that they do not depend on the order of rows or files."""

import hashlib
from collections.abc import Iterable

import numpy as np

from kpe_spark.kernels.arrays import Array


def lot(id: str) -> float:
    """Returns a number from 0 to 1. A sample has the documents with the least."""
    return int.from_bytes(hashlib.blake2b(id.encode(), digest_size=6).digest()) / 2**48


def lots(ids: Iterable[str]) -> Array:
    return np.fromiter(map(lot, ids), np.float64)
