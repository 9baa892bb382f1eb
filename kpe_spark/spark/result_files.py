"""This module writes result rows through Spark, as Parquet or JSON Lines."""

from pyspark.sql import DataFrame, Observation
from pyspark.sql import functions as F

from kpe_spark.store.locations import Location


def write_results(results: DataFrame, folder: Location, file_format: str) -> tuple[int, int]:
    """Writes the rows, and returns their number and that of those with a warning."""
    seen = Observation()
    counted = results.observe(seen, F.count("*").alias("written"), F.count_if(F.size("warnings") > 0).alias("warned"))
    writer = counted.write.mode("append").option("ignoreNullFields", False)  # JSON rows have every column too
    writer.format("json" if file_format == "jsonl" else "parquet").save(folder.uri)
    for entry in folder.entries():
        if entry.base_name.endswith(".json"):  # so that *.jsonl matches the rows and not the manifest
            folder.filesystem.move(entry.path, entry.path + "l")
        elif entry.base_name.endswith(".json.crc"):
            folder.filesystem.delete_file(entry.path)
    return seen.get["written"], seen.get["warned"]
