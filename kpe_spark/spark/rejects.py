"""`_rejects/`, and the counts that show that nothing was lost."""

from pyspark.sql import DataFrame, Observation
from pyspark.sql import functions as F

from kpe_spark.errors import InputError
from kpe_spark.output import REJECTS
from kpe_spark.storage import Location


def accepted(rows: DataFrame) -> DataFrame:
    return rows.where(F.col("reason").isNull())


def write_rejects(rows: DataFrame, folder: Location) -> dict[str, int]:
    """Write the rows that have a `reason`, and count all. With no other row, the job must not publish."""
    seen = Observation()
    counted = rows.observe(seen, F.count("*").alias("read"), F.count("reason").alias("rejected"))
    rejects = counted.where(F.col("reason").isNotNull()).select("source", "id", "reason")
    rejects.write.parquet((folder / REJECTS).uri)

    read, rejected = seen.get["read"], seen.get["rejected"]
    if not read:
        raise InputError("The input holds no documents.")
    if read == rejected:
        source, reason = rows.select("source", "reason").head(1)[0]
        raise InputError(f"No document could be used, of {read:,} read. At {source}: {reason}.")
    return {"read": read, "written": read - rejected, "rejected": rejected}
