"""The name of what a job is doing, for Spark's UI and for the progress display."""

from pyspark.sql import SparkSession

_current = "starting"  # Spark keeps its copy for each thread, where the display's thread cannot read it


def begin_step(spark: SparkSession, description: str) -> None:
    global _current
    _current = description
    spark.sparkContext.setJobDescription(description)


def current_step() -> str:
    return _current
