"""This module writes the n-gram counts of an index. Each layer holds what its run added and took away, unpruned."""

from collections.abc import Sequence
from functools import reduce

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from kpe_spark.candidates.ngrams import NGRAM_SCHEMA, TABLE_SCHEMA
from kpe_spark.spark.frames import read_folders
from kpe_spark.spark.statistics import batch_counts, summed
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import write_manifest
from kpe_spark.tables.ngram_table import Counting


def write_counts(
    added: DataFrame, removed: DataFrame | None, merged: Sequence[Location], counting: Counting, folder: Location
) -> None:
    """Writes the counts of the documents `added`, less those of the `removed`, plus the layers to be `merged`."""
    parts = [
        batch_counts(added, counting.language, counting.max_words),
        read_folders(added.sparkSession, merged, NGRAM_SCHEMA),
    ]
    if removed is not None:
        negated = ((-F.col(name)).alias(name) for name in ("df", "tf"))
        parts.append(batch_counts(removed, counting.language, counting.max_words).select("ngram", *negated))
    totals = summed(reduce(DataFrame.unionByName, parts))
    totals.where((F.col("df") != 0) | (F.col("tf") != 0)).write.parquet(folder.uri)


def write_table(
    spark: SparkSession, layers: Sequence[Location], documents: int, counting: Counting, folder: Location
) -> None:
    """Writes the pruned table, as `build-idf` would."""
    rows = read_folders(spark, layers, TABLE_SCHEMA)
    totals = summed(rows) if len(layers) > 1 else rows
    totals.where(F.col("df") >= counting.min_count).write.parquet(folder.uri)
    [[postings]] = rows.where(F.col("n") == 1).select(F.sum("df")).collect()
    ngrams = read_folders(spark, [folder], NGRAM_SCHEMA).count()
    sizes = {"read": documents, "written": documents, "rejected": 0, "ngrams": ngrams, "postings": postings or 0}
    write_manifest(folder, counting.manifest("idf", sizes))
