"""`build-idf` and `build-titles` count the n-grams of a collection."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, Observation, SparkSession
from pyspark.sql import functions as F

from kpe_spark.candidates.ngrams import NGRAM_SCHEMA, count_ngrams, key_listed_ngrams
from kpe_spark.formats.count_files import summed_counts
from kpe_spark.formats.inputs import Inputs
from kpe_spark.spark.executors import require_executors
from kpe_spark.spark.frames import map_batches
from kpe_spark.spark.rejects import accepted, write_rejects
from kpe_spark.spark.sources import read_inputs
from kpe_spark.spark.steps import begin_step
from kpe_spark.store.manifest import Manifest
from kpe_spark.store.output import Output
from kpe_spark.tables.ngram_table import NGRAM_COUNTS, Counting
from kpe_spark.text.analysis import analyse
from kpe_spark.text.arrow import text_batches
from kpe_spark.text.language import Language


def ngram_counts(documents: DataFrame, language: Language, max_words: int) -> DataFrame:
    """Returns `ngram`, `n`, `df` and `tf`, unpruned.

    Each batch is counted in Python, and Spark's partial aggregation sums a partition's batches before the shuffle.
    """
    return summed(batch_counts(documents, language, max_words))


def batch_counts(documents: DataFrame, language: Language, max_words: int) -> DataFrame:
    def count(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        for _, titles, texts in text_batches(batch):
            yield count_ngrams(analyse(titles, texts, language), max_words)

    return map_batches(documents.select("title", "text"), count, NGRAM_SCHEMA)


def listed_counts(lines: DataFrame, language: Language, max_words: int) -> DataFrame:
    """Returns those columns from the lines of count files, summed over years, letter cases and inflections."""

    def key(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        yield key_listed_ngrams(summed_counts(batch["title"].to_pylist(), language), language, max_words)

    return summed(map_batches(lines.select("title"), key, NGRAM_SCHEMA))


def summed(partial: DataFrame) -> DataFrame:
    totals = partial.groupBy("ngram").agg(F.sum("df").alias("df"), F.sum("tf").alias("tf"))
    return totals.select("ngram", F.size(F.split("ngram", " ")).alias("n"), "df", "tf")


def run_build_table(
    spark: SparkSession, inputs: Inputs, output: Output, counting: Counting, partitions: int | None = None
) -> Manifest:
    kind = {"titles": "titles", "counts": NGRAM_COUNTS}.get(inputs.columns.content, "idf")
    with output.staging() as staging:
        require_executors(spark, staging.root, inputs)
        begin_step(spark, "checking the input")
        counts = write_rejects(read_inputs(spark, inputs, spread=False), staging.folder, inputs.max_reject_rate)

        begin_step(spark, "counting n-grams")
        frequent = F.col("df") >= counting.min_count
        totals = [
            F.count_if(frequent).alias("ngrams"),
            F.coalesce(F.sum(F.when(F.col("n") == 1, F.col("df"))), F.lit(0)).alias("postings"),
        ]
        if kind == NGRAM_COUNTS:
            totals.append(F.coalesce(F.max("df"), F.lit(0)).alias("greatest_df"))
        seen = Observation()
        count = listed_counts if kind == NGRAM_COUNTS else ngram_counts
        counted = count(
            accepted(read_inputs(spark, inputs, partitions)), counting.language, counting.max_words
        ).observe(seen, *totals)
        counted.where(frequent).write.mode("append").parquet(staging.folder.uri)

        manifest = counting.manifest(kind, counts | seen.get, inputs.settings())
        staging.publish(manifest)
    return manifest
