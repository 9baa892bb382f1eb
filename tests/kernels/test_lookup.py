import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kpe_spark.kernels.lookup import Lookup
from kpe_spark.text.keys import hash_texts

hashes = st.integers(0, 2**64 - 1)


@given(st.dictionaries(hashes, st.integers(1, 10**6)), st.lists(hashes))
def test_equals_a_dictionary(counts, others):
    lookup = Lookup.of(np.array(list(counts), np.uint64), np.array(list(counts.values())))
    wanted = [*counts, *others]
    assert lookup[np.array(wanted, np.uint64)].tolist() == [counts.get(value, 0) for value in wanted]


def test_packing_keeps_every_count_and_adds_none():
    keys = hash_texts([f"word{number}" for number in range(20_000)])
    counts = np.arange(1, 10_001)
    lookup = Lookup.unpack(Lookup.of(keys[:10_000], counts).packed())
    assert lookup[keys].tolist() == [*counts.tolist(), *[0] * 10_000]
