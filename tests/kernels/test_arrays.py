from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kpe_spark.kernels.arrays import (
    batches,
    group_by_id,
    group_maxima,
    group_sums,
    kth_greatest,
    number_distinct,
    offsets_of,
    ranges,
)

# Small values share their leading bits, so they collide in the hash table.
groups = st.lists(st.lists(st.integers(0, 9) | st.integers(0, 2**64 - 1), max_size=30), max_size=6)


def flat(lists, dtype):
    return np.array([value for values in lists for value in values], dtype), offsets_of([len(v) for v in lists])


@given(groups)
def test_number_distinct_equals_a_dictionary(lists):
    numbers, first, ids = {}, [], []
    for index, entry in enumerate((group, value) for group, values in enumerate(lists) for value in values):
        if entry not in numbers:
            numbers[entry] = len(first)
            first.append(index)
        ids.append(numbers[entry])
    found = number_distinct(*flat(lists, np.uint64))
    assert (found.ids.tolist(), found.first.tolist()) == (ids, first)
    assert np.diff(found.offsets).tolist() == [len(set(values)) for values in lists]


@given(st.lists(st.integers(-1, 4), max_size=30))
def test_group_by_id_equals_a_filter(ids):
    order, offsets = group_by_id(np.array(ids, np.int64), 5)
    expected = [[index for index, id in enumerate(ids) if id == wanted] for wanted in range(5)]
    assert [order[start:end].tolist() for start, end in pairwise(offsets)] == expected


@given(st.lists(st.lists(st.integers(-9, 9), max_size=4), max_size=6))
def test_sums_and_maxima_cope_with_empty_groups(lists):
    values, offsets = flat(lists, np.int64)
    assert group_sums(values, offsets).tolist() == [sum(values) for values in lists]
    assert group_maxima(values, offsets).tolist() == [max(values) for values in lists for _ in values]


@given(st.lists(st.lists(st.integers(-9, 9), max_size=8), max_size=6), st.integers(1, 5))
def test_kth_greatest_equals_a_sort(lists, k):
    expected = [sorted(values)[-k] if len(values) >= k else -np.inf for values in lists]
    assert kth_greatest(*flat(lists, float), k).tolist() == expected


def test_ranges():
    assert ranges(np.array([5, 0, 2]), np.array([2, 0, 3])).tolist() == [5, 6, 2, 3, 4]


@given(st.lists(st.integers(1, 15), max_size=20))
def test_batches_hold_every_item_once_and_respect_the_limit(sizes):
    runs = [sizes[run] for run in batches(sizes, 10)]
    assert [size for run in runs for size in run] == sizes
    assert all(sum(run) <= 10 or len(run) == 1 for run in runs)
