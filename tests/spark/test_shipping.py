import gc
import weakref
from argparse import Namespace

import numpy as np
import pytest

from kpe_spark.spark.shipping import MAPPED_BYTES, freeze_loaded, ship


@pytest.mark.each_spark
def test_workers_map_large_arrays_and_see_each_new_value(spark):
    for fill in (1, 2):
        shipped = ship(spark.sparkContext, [np.full(size, fill, np.uint8) for size in (3, MAPPED_BYTES)])
        task = spark.sparkContext.parallelize([0], 1)
        seen = task.flatMap(lambda _, shipped=shipped: [(type(a).__name__, int(a[-1])) for a in shipped.get()])
        assert seen.collect() == [("ndarray", fill), ("memmap", fill)]
        assert len(shipped.pickled.value) < 1000


def test_a_frozen_value_is_skipped_by_the_collector_until_another_takes_its_place(spark):
    cycle = Namespace()
    cycle.itself = cycle
    first, second = ship(spark.sparkContext, cycle), ship(spark.sparkContext, "another")

    def watch(_):
        value = weakref.ref(first.get())
        freeze_loaded()
        walked = any(item is value() for item in gc.get_objects())
        second.get()
        gc.collect()
        return walked, value() is None

    assert spark.sparkContext.parallelize([0], 1).map(watch).collect() == [(False, True)]
