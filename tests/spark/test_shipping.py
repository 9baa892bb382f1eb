import numpy as np

from kpe_spark.spark.shipping import MAPPED_BYTES, ship


def test_workers_map_large_arrays_and_see_each_new_value(spark):
    for fill in (1, 2):
        shipped = ship(spark.sparkContext, [np.full(size, fill, np.uint8) for size in (3, MAPPED_BYTES)])
        task = spark.sparkContext.parallelize([0], 1)
        seen = task.flatMap(lambda _, shipped=shipped: [(type(a).__name__, int(a[-1])) for a in shipped.get()])
        assert seen.collect() == [("ndarray", fill), ("memmap", fill)]
        assert len(shipped.pickled.value) < 1000
