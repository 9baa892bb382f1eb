"""This module holds building blocks for batches of flat arrays.

A list of lists is one flat array and its `offsets`: list `i` is `flat[offsets[i]:offsets[i + 1]]`.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from kpe_spark.kernels.compiled import kernel

Array: TypeAlias = npt.NDArray[Any]


class Distinct(NamedTuple):
    """This numbers distinct values in order of first appearance."""

    ids: Array  # for each value, its number
    first: Array  # for each number, the index at which it first appears
    offsets: Array  # for each group, its numbers


def offsets_of(lengths: Array | list[int]) -> Array:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def offsets_at(starts: Array) -> Array:
    """Returns the offsets of the lists that begin wherever `starts` is true."""
    return np.append(np.flatnonzero(starts), len(starts))


def read_only(array: Array) -> Array:
    # Mapped arrays are read-only, and numba would compile a second time for writable ones.
    view = np.asarray(array).view()
    view.flags.writeable = False
    return view


def owners(offsets: Array) -> Array:
    """Returns, for each item of a flat array, the list that it is in."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def ranges(starts: Array, lengths: Array) -> Array:
    """Returns the integers of each range, one range after another."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def group_sums(values: Array, offsets: Array) -> Array:
    """Returns the sum of each list of integers or booleans."""
    sums, filled = np.zeros(len(offsets) - 1, np.int64), offsets[1:] > offsets[:-1]
    sums[filled] = np.add.reduceat(values[: offsets[-1]], offsets[:-1][filled], dtype=np.int64)
    return sums


def maxima(values: Array, offsets: Array) -> Array:
    """Returns the largest value of each list, or zero."""
    found, filled = np.zeros(len(offsets) - 1, values.dtype), offsets[1:] > offsets[:-1]
    found[filled] = np.maximum.reduceat(values, offsets[:-1][filled])
    return found


def group_maxima(values: Array, offsets: Array) -> Array:
    """Returns, for each item, the largest value in its list."""
    return np.repeat(maxima(values, offsets), np.diff(offsets))


def best_of_each(
    values: Array, offsets: Array, most: int, floor: float = -np.inf, fewest: int = 0
) -> tuple[Array, Array]:
    """Returns the indices of each list's greatest values, greatest and then earliest first; and their offsets.

    Past the `fewest`, only values above `floor` are taken. For a small `most`.
    """
    best = np.empty(int(np.minimum(np.diff(offsets), most).sum()), np.int64)
    best_offsets = np.zeros(len(offsets), np.int64)
    _best_of_each(values, offsets, floor, fewest, np.empty(most + 1), best, best_offsets)
    return best[: best_offsets[-1]], best_offsets


@kernel
def _best_of_each(
    values: Array, offsets: Array, floor: float, fewest: int, kept: Array, best: Array, best_offsets: Array
) -> None:
    most = len(kept) - 1
    for group in range(len(offsets) - 1):
        begin, end, start = offsets[group], offsets[group + 1], best_offsets[group]
        above = 0
        for index in range(begin, end):
            above += values[index] > floor
        room = min(most, max(above, fewest))
        bar, size = floor if above >= room else -np.inf, 0
        for index in range(begin, end if room else begin):
            value = values[index]
            if value > bar:
                rank = size - (size == room)
                while rank > 0 and value > kept[rank - 1]:
                    kept[rank], best[start + rank] = kept[rank - 1], best[start + rank - 1]
                    rank -= 1
                kept[rank], best[start + rank] = value, index
                size += size < room
                bar = kept[size - 1] if size == room else bar
        best_offsets[group + 1] = start + size


def kth_greatest(values: Array, offsets: Array, k: int) -> Array:
    """Returns the kth greatest value of each list, or minus infinity for a shorter one. It suits a small `k`."""
    best, best_offsets = best_of_each(values, offsets, k)
    found, full = np.full(len(offsets) - 1, -np.inf), np.diff(best_offsets) == k
    found[full] = values[best[best_offsets[1:][full] - 1]]
    return found


def batches(sizes: Iterable[int], limit: int) -> Iterator[slice]:
    """Yields runs of consecutive items whose sizes add up to at most `limit`; a larger item is a run of its own."""
    start = total = end = 0
    for end, size in enumerate(sizes, 1):
        if total and total + size > limit:
            yield slice(start, end - 1)
            start, total = end - 1, 0
        total += size
    if end > start:
        yield slice(start, end)


def number_distinct(hashes: Array, offsets: Array | None = None) -> Distinct:
    """Numbers equal hashes alike within each group. By default all are one group."""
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
    """Returns the indices that hold each id from 0 to `count`, in order, and their offsets.

    Negative ids are left out.
    """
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
