"""This module gives an index as DataFrames."""

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructField, StructType

from kpe_spark.collection.index.rows import PROVENANCE, RETIRED_SCHEMA, ROW_SCHEMA
from kpe_spark.results import RESULT_SCHEMA
from kpe_spark.spark.frames import read_folders
from kpe_spark.spark.kept_columns import best_type
from kpe_spark.store.index import DOCUMENTS, RETIRED, Snapshot, Store
from kpe_spark.store.locations import Location, PathLike


def read_index(spark: SparkSession, index: PathLike) -> DataFrame:
    """Returns a row for each document of the index's last whole run. Later runs do not change the DataFrame."""
    return as_published(spark, Store(Location.of(index)).require_current())


def as_published(spark: SparkSession, snapshot: Snapshot) -> DataFrame:
    types = snapshot.manifest["column_types"]
    own = F.from_json("columns", StructType([StructField(name, best_type(types[name])) for name in types]))
    return current_rows(spark, snapshot).select(
        *RESULT_SCHEMA.names,
        "title",
        "text",
        *(field.name for field in PROVENANCE),
        *(own.getField(name).alias(name) for name in types),
    )


def current_rows(spark: SparkSession, snapshot: Snapshot | None) -> DataFrame:
    """Returns the current rows. A row stands unless a run after its own has retired its id."""
    rows = read_folders(spark, snapshot.folders(DOCUMENTS) if snapshot else [], ROW_SCHEMA)
    if not snapshot or len(snapshot.layers) == 1:
        return rows
    retired = read_folders(spark, snapshot.folders(RETIRED)[1:], RETIRED_SCHEMA).toDF("retired_id", "retired_in")
    return rows.join(retired, (F.col("id") == F.col("retired_id")) & (F.col("run") < F.col("retired_in")), "left_anti")
