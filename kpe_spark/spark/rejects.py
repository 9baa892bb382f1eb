"""This module writes `_rejects/`, and the counts that show that nothing was lost."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, Observation
from pyspark.sql import functions as F

from kpe_spark.errors import InputError, NoDocuments
from kpe_spark.store.locations import Location
from kpe_spark.store.output import REJECTS

REJECT_SCHEMA = pa.schema([(name, pa.string()) for name in ("source", "id", "reason")])
PLACE_IN_FILE = r", (?:line|row|item|byte) (\d+)"  # how the `source` of a record ends


def accepted(rows: DataFrame) -> DataFrame:
    return rows.where(F.col("reason").isNull())


def reject_repeated_ids(rows: DataFrame) -> DataFrame:
    """Of the rows that share an id, the first by file and place stands."""
    file, number = (F.regexp_extract("source", f"(?s)^(.*?)(?:{PLACE_IN_FILE})?$", group) for group in (1, 2))
    order = F.struct(file, F.col("source").rlike(r", byte \d+$"), F.lpad(number, 20, "0"))
    firsts = accepted(rows).groupBy("id").agg(F.count("*").alias("times"), F.min_by("source", order).alias("first"))
    repeated = firsts.where(F.col("times") > 1).select("id", "first")
    if repeated.isEmpty():
        return rows
    is_repeat = F.col("reason").isNull() & (F.col("source") != F.col("first"))
    reason = F.when(is_repeat, F.concat(F.lit("the id repeats that of "), "first")).otherwise(F.col("reason"))
    return rows.join(repeated, "id", "left").withColumn("reason", reason).select(rows.columns)


def write_rejects(rows: DataFrame, folder: Location, max_rate: float) -> dict[str, int]:
    """Writes the rows that have a `reason`, and counts all. With too many, the job must not publish."""
    seen = Observation()
    counted = rows.observe(seen, F.count("*").alias("read"), F.count("reason").alias("rejected"))
    rejects = counted.where(F.col("reason").isNotNull()).select(REJECT_SCHEMA.names)
    rejects.write.parquet((folder / REJECTS).uri)
    return _checked_counts(seen.get["read"], seen.get["rejected"], max_rate, lambda: rejects.head(1)[0])


def write_few_rejects(rejects: pa.Table, read: int, folder: Location, max_rate: float) -> dict[str, int]:
    """Writes and counts rejects that the driver holds."""
    _write_table(rejects.select(REJECT_SCHEMA.names), folder)
    return _checked_counts(read, len(rejects), max_rate, lambda: rejects.slice(0, 1).to_pylist()[0])


def write_no_rejects(folder: Location) -> None:
    _write_table(REJECT_SCHEMA.empty_table(), folder)


def _write_table(rejects: pa.Table, folder: Location) -> None:
    (folder / REJECTS).make_folder()
    pq.write_table(rejects, (folder / REJECTS / "part-00000.parquet").path, filesystem=folder.filesystem)


def _checked_counts(read: int, rejected: int, max_rate: float, example: Callable[[], Any]) -> dict[str, int]:
    if not read:
        raise NoDocuments("The input holds no documents.")
    if read == rejected or rejected > max_rate * read:
        reject = example()
        fault = f"No document could be used, of {read:,} read"
        if read > rejected:
            fault = f"{rejected:,} of {read:,} documents were rejected, which is above --max-reject-rate {max_rate:g}"
        raise InputError(f"{fault}. At {reject['source']}: {reject['reason']}.")
    return {"read": read, "written": read - rejected, "rejected": rejected}
