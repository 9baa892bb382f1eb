"""These helpers go between Arrow, Spark and paths."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from kpe_spark.spark.shipping import freeze_loaded
from kpe_spark.store.locations import Location


def map_batches(
    frame: DataFrame, function: Callable[[pa.RecordBatch], Iterable[pa.RecordBatch]], schema: pa.Schema
) -> DataFrame:
    """`mapInArrow` binds columns by position, so both sides take their schema from this one definition."""

    def over_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from (result.select(schema.names) for result in function(batch))
        freeze_loaded()

    return frame.mapInArrow(over_partition, from_arrow_schema(schema, prefer_timestamp_ntz=True))


def literal_uri(location: Location) -> str:
    """Escapes a path, since Spark's readers take every path for a glob."""
    return location.prefix + re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", location.path)


def read_folders(spark: SparkSession, folders: Sequence[Location], schema: pa.Schema | StructType) -> DataFrame:
    """Reads Parquet folders that kpe wrote. Whatever the session's settings, a damaged or lost file fails the job."""
    fields = schema if isinstance(schema, StructType) else from_arrow_schema(schema, prefer_timestamp_ntz=True)
    if not folders:
        return spark.range(0).select(*(F.lit(None).cast(field.dataType).alias(field.name) for field in fields))
    reader = spark.read.schema(fields).options(ignoreCorruptFiles=False, ignoreMissingFiles=False)
    return reader.parquet(*map(literal_uri, folders))


def stored(frame: DataFrame, scratch: Location) -> DataFrame:
    """Computes `frame` once and reads it back, for work that several steps need."""
    frame.write.parquet(scratch.uri)
    return read_folders(frame.sparkSession, [scratch], frame.schema)
