"""The ranker's features are computed in groups, each of which fills its own columns of a candidate's row.

A group first works out what its candidates share, once for a batch. It then fills the rows of any that are chosen, so
a caller can take them a few at a time and keep their rows in the processor's cache.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper, kernel
from kpe_spark.kernels.lanes import LANES

Names: TypeAlias = tuple[str | None, ...]  # of a group's columns; None for one that is no feature
Fill: TypeAlias = Callable[[Array, Array, int], None]  # takes the chosen, the rows, and the group's first column

# Beyond this a model has seen no document, so a book's counts are read as those of a long paper.
LONGEST_KNOWN = 30_000
AHEAD = 12  # candidates between asking memory for a row and reading it

_LOG1P = np.log(np.arange(1, 1025, dtype=np.float32))


def in_lanes(names: Iterable[str | None]) -> Names:
    """Pads the names of a group that stores whole lanes."""
    names = tuple(names)
    return names + (None,) * (-len(names) % LANES)


def of_columns(columns: Iterable[Array]) -> Fill:
    """Makes a group of features that are cheap enough as whole arrays."""
    return partial(_transpose, np.array(list(columns), np.float32))


@kernel
def _transpose(columns: Array, chosen: Array, rows: Array, at: int) -> None:
    for place in range(len(chosen)):
        row, own = rows[place, at:], np.uint64(chosen[place])
        for column in range(len(columns)):
            row[column] = columns[column, own]


def log1p(values: Array) -> Array:
    return np.log(values.astype(np.float32, copy=False) + np.float32(1))


@helper
def log_count(count: np.float32) -> np.float32:
    """Returns log(1 + count), from a table for the small whole numbers that most counts are."""
    whole = np.uint32(count)
    return _LOG1P[whole] if whole == count and whole < len(_LOG1P) else np.log(count + np.float32(1))
