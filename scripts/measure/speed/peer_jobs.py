"""A Spark user would write these in place of our jobs. Run it as `peer_jobs.py yake|ngrams INPUT OUTPUT`."""

import sys
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.ml.feature import CountVectorizer, NGram, Tokenizer
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.tables.ngram_table import MIN_COUNT


def yake(documents: DataFrame, output: str) -> None:
    def extract(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        import yake_rust

        extractor = yake_rust.Yake(language="en")
        for batch in batches:
            found = [[phrase for phrase, _ in extractor.get_n_best(text, n=10)] for text in batch["text"].to_pylist()]
            yield pa.record_batch({"id": batch["id"], "keyphrases": pa.array(found, pa.list_(pa.string()))})

    documents.mapInArrow(extract, "id string, keyphrases array<string>").write.parquet(output)


def ngrams(documents: DataFrame, output: str) -> None:
    frame = Tokenizer(inputCol="text", outputCol="1").transform(documents)
    for order in range(2, MAX_WORDS + 1):
        frame = NGram(n=order, inputCol="1", outputCol=str(order)).transform(frame)
    frame = frame.select(F.concat(*(F.col(str(order)) for order in range(1, MAX_WORDS + 1))).alias("ngrams"))
    CountVectorizer(inputCol="ngrams", outputCol="counts", minDF=MIN_COUNT, vocabSize=1 << 24).fit(frame).save(output)


if __name__ == "__main__":
    job, source, output = sys.argv[1:]
    settings = {
        "spark.driver.memory": "12g",
        "spark.driver.maxResultSize": "0",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
    }
    spark = SparkSession.builder.master("local[2]").config(map=dict(settings)).getOrCreate()
    frame = spark.read.parquet(source).select("id", F.concat_ws("\n", "title", "text").alias("text")).repartition(8)
    {"yake": yake, "ngrams": ngrams}[job](frame, output)
    spark.stop()
