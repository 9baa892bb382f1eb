"""This module holds what differs between the supported releases of Spark, which are 3.5 and 4."""

import inspect

import pyarrow as pa
import pyspark
from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_type
from pyspark.sql.types import DataType

SPARK_4 = not pyspark.__version__.startswith("3.")
OLDEST_JAVA = 17 if SPARK_4 else 8
NEWEST_JAVA = None if SPARK_4 else 17  # the Arrow in Spark 3.5 fails on later ones

# Spark's own default suits short rows; whole documents in batches of thousands exhaust a small heap.
ARROW_BATCH_LIMIT = (
    {"spark.sql.execution.arrow.maxBytesPerBatch": str(16 << 20)}
    if SPARK_4
    else {"spark.sql.execution.arrow.maxRecordsPerBatch": "512"}
)


def is_valid_utf8(text: Column) -> Column:
    return F.is_valid_utf8(text) if SPARK_4 else F.decode(text.cast("binary"), "UTF-8") == text


def arrow_type(kind: DataType) -> pa.DataType:
    zone = {"timezone": "UTC"} if "timezone" in inspect.signature(to_arrow_type).parameters else {}
    return to_arrow_type(kind, **zone)  # type: ignore[arg-type]
