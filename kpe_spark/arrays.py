"""Building blocks for batches of flat arrays.

A list of lists is one flat array and its `offsets`: list `i` is `flat[offsets[i]:offsets[i + 1]]`.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from kpe_spark.compiled import kernel

Array: TypeAlias = npt.NDArray[Any]


class Distinct(NamedTuple):
    """Distinct values, numbered in order of first appearance."""

    ids: Array  # for each value, its number
    first: Array  # for each number, the index at which it first appears
    offsets: Array  # for each group, its numbers


def offsets_of(lengths: Array | list[int]) -> Array:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def read_only(array: Array) -> Array:
    # Mapped arrays are read-only, and numba would compile a second time for writable ones.
    view = np.asarray(array).view()
    view.flags.writeable = False
    return view


def owners(offsets: Array) -> Array:
    """For each item of a flat array, the list that it is in."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def ranges(starts: Array, lengths: Array) -> Array:
    """The integers of each range, one range after another."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def group_sums(values: Array, offsets: Array) -> Array:
    """The sum of each list of integers or booleans."""
    return np.diff(offsets_of(values)[offsets])


def group_maxima(values: Array, offsets: Array) -> Array:
    """For each item, the largest value in its list."""
    lengths = np.diff(offsets)
    filled = lengths > 0
    return np.repeat(np.maximum.reduceat(values, offsets[:-1][filled]), lengths[filled])


def kth_greatest(values: Array, offsets: Array, k: int) -> Array:
    """Of each list; minus infinity for one that is shorter. For a small `k`."""
    found = np.empty(len(offsets) - 1)
    _kth_greatest(values, offsets, np.empty(k), found)
    return found


@kernel
def _kth_greatest(values: Array, offsets: Array, best: Array, found: Array) -> None:
    for group in range(len(offsets) - 1):
        for rank in range(len(best)):
            best[rank] = -np.inf
        for index in range(offsets[group], offsets[group + 1]):
            rank = len(best) - 1
            if values[index] > best[rank]:
                while rank > 0 and values[index] > best[rank - 1]:
                    best[rank] = best[rank - 1]
                    rank -= 1
                best[rank] = values[index]
        found[group] = best[len(best) - 1]


def batches(sizes: Iterable[int], limit: int) -> Iterator[slice]:
    """Runs of consecutive items whose sizes add up to at most `limit`; a larger item is a run of its own."""
    start = total = end = 0
    for end, size in enumerate(sizes, 1):
        if total and total + size > limit:
            yield slice(start, end - 1)
            start, total = end - 1, 0
        total += size
    if end > start:
        yield slice(start, end)


def number_distinct(hashes: Array, offsets: Array | None = None) -> Distinct:
    """Number equal hashes alike within each group (by default, all are one group)."""
    if offsets is None:
        offsets = offsets_of([len(hashes)])
    largest = int(np.diff(offsets).max(initial=0))
    slots = np.empty(4 * largest + 4, np.int32)
    ids, first = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32)
    id_offsets = np.zeros(len(offsets), np.int64)
    _number_distinct(hashes, offsets, slots, ids, first, id_offsets)
    return Distinct(ids, first[: id_offsets[-1]], id_offsets)


@kernel
def _number_distinct(hashes: Array, offsets: Array, slots: Array, ids: Array, first: Array, id_offsets: Array) -> None:
    count = 0
    for group in range(len(offsets) - 1):
        size = 2
        while size < 2 * (offsets[group + 1] - offsets[group]):
            size *= 2
        for slot in range(size):
            slots[slot] = -1
        for index in range(offsets[group], offsets[group + 1]):
            slot = int(np.int64(hashes[index] >> np.uint64(20))) & (size - 1)
            while slots[slot] >= 0 and hashes[slots[slot]] != hashes[index]:
                slot = (slot + 1) & (size - 1)
            if slots[slot] < 0:
                slots[slot] = index
                first[count] = index
                ids[index] = count
                count += 1
            else:
                ids[index] = ids[slots[slot]]
        id_offsets[group + 1] = count


def group_by_id(ids: Array, count: int) -> tuple[Array, Array]:
    """The indices that hold each id from 0 to `count`, in order, and their offsets. Negative ids are left out."""
    offsets = offsets_of(np.bincount(ids + 1, minlength=count + 1)[1:])
    order = np.empty(offsets[-1], np.int32)
    _group_by_id(ids, offsets[:-1].copy(), order)
    return order, offsets


@kernel
def _group_by_id(ids: Array, next_free: Array, order: Array) -> None:
    for index in range(len(ids)):
        if ids[index] >= 0:
            order[next_free[ids[index]]] = index
            next_free[ids[index]] += 1
