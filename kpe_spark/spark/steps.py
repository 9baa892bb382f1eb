"""This module names what a job is doing, for Spark's UI and for the progress display."""

from py4j.protocol import Py4JError
from pyspark.sql import SparkSession

from kpe_spark.progress import name_step


def begin_step(spark: SparkSession, description: str) -> None:
    name_step(description)
    spark.sparkContext.setJobDescription(description)


def running_tasks(spark: SparkSession) -> tuple[int, int]:
    """Returns how many of the running stages' tasks are done, and how many there are."""
    try:
        tracker = spark.sparkContext.statusTracker()
        stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
    except (Py4JError, OSError):  # the job itself reports a JVM that has gone
        return 0, 0
    return sum(stage.numCompletedTasks for stage in stages), sum(stage.numTasks for stage in stages)
