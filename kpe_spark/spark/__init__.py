"""This package holds the Spark jobs. `read_index` is public, and all else here is internal."""

from kpe_spark.spark.index.current import read_index

__all__ = ["read_index"]
