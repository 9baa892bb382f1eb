"""`_rejects/`, and the counts that show that nothing was lost."""

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, Observation
from pyspark.sql import functions as F

from kpe_spark.errors import InputError, NoDocuments
from kpe_spark.output import REJECTS
from kpe_spark.storage import Location

_COLUMNS = ("source", "id", "reason")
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
    """Write the rows that have a `reason`, and count all. With too many, the job must not publish."""
    seen = Observation()
    counted = rows.observe(seen, F.count("*").alias("read"), F.count("reason").alias("rejected"))
    rejects = counted.where(F.col("reason").isNotNull()).select(*_COLUMNS)
    rejects.write.parquet((folder / REJECTS).uri)

    read, rejected = seen.get["read"], seen.get["rejected"]
    if not read:
        raise NoDocuments("The input holds no documents.")
    if read == rejected or rejected > max_rate * read:
        source, _, reason = rejects.head(1)[0]
        fault = f"No document could be used, of {read:,} read"
        if read > rejected:
            fault = f"{rejected:,} of {read:,} documents were rejected, which is above --max-reject-rate {max_rate:g}"
        raise InputError(f"{fault}. At {source}: {reason}.")
    return {"read": read, "written": read - rejected, "rejected": rejected}


def write_no_rejects(folder: Location) -> None:
    (folder / REJECTS).make_folder()
    empty = pa.schema([(name, pa.string()) for name in _COLUMNS]).empty_table()
    pq.write_table(empty, (folder / REJECTS / "none.parquet").path, filesystem=folder.filesystem)
