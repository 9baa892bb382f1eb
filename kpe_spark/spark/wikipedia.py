"""`build-wikipedia` writes concept vectors, counts of terms and pairs, and the frequent words.

Pairs that share a page are never listed, as they grow with the square of its length. Posting lists answer for them.
"""

import math
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Observation, SparkSession, Window
from pyspark.sql import functions as F

from kpe_spark.candidates.terms import COUNT_BITS, TERM_COUNT_SCHEMA, count_terms, term_occurrences
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.wikipedia import DUMP
from kpe_spark.spark.dumps import read_dump, stored_whole
from kpe_spark.spark.executors import require_executors
from kpe_spark.spark.frames import map_batches, stored
from kpe_spark.spark.rejects import accepted, write_rejects
from kpe_spark.spark.shipping import ship
from kpe_spark.spark.sources import read_inputs
from kpe_spark.spark.steps import begin_step
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import Manifest, fingerprint, new_manifest
from kpe_spark.store.output import Output
from kpe_spark.tables import relatedness
from kpe_spark.tables.wikipedia import (
    FREQUENT_WORDS,
    PAGES,
    PAIRS,
    TERMS,
    WIKIPEDIA,
    Pruning,
    Wikipedia,
    WikipediaFolder,
)
from kpe_spark.text.analysis import analyse
from kpe_spark.text.arrow import text_batches
from kpe_spark.text.keys import hash_texts
from kpe_spark.text.language import Language

_PAGES_IN_BUCKET = 2000
_PAIR_SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("term", "other")]
    + [(name, pa.int64()) for name in ("adjacent_count", "adjacent_pages", "shared_pages")]
    + [(name, pa.float64()) for name in ("pmi_p", "pmi_t", "pmi_c", "ngd")]
)


def numbered_pages(articles: DataFrame, total: int, partitions: int | None) -> DataFrame:
    """Adds `page`, from 0 in the order of a hash. Buckets of hashes are numbered apart, so no task sorts them all."""
    buckets = max(math.ceil(total / _PAGES_IN_BUCKET), 4 * articles.sparkSession.sparkContext.defaultParallelism)
    draw = F.shiftrightunsigned(F.xxhash64("id", "title"), 32)
    drawn = articles.withColumns({"draw": draw, "bucket": F.shiftright(draw * buckets, 32).cast("int")})
    sizes = dict.fromkeys(range(buckets), 0) | {row[0]: row[1] for row in drawn.groupBy("bucket").count().collect()}
    before = F.lit(np.array([0, *accumulate(sizes.values())], np.int32))[F.col("bucket")]
    rank = F.row_number().over(Window.partitionBy("bucket").orderBy("draw", "id", "title", F.xxhash64("text")))
    spread = drawn.repartitionByRange(partitions or buckets, "bucket")
    return spread.select((before + rank - 1).alias("page"), "id", "title", "text")


def partial_counts(pages: DataFrame, language: Language) -> DataFrame:
    def count(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        page = batch["page"].to_numpy()
        found = [
            term_occurrences(analyse(titles, texts, language), page[rows])
            for rows, titles, texts in text_batches(batch)
        ]
        return count_terms(pa.concat_tables(found))

    return map_batches(pages.select("page", "title", "text"), count, TERM_COUNT_SCHEMA)


def term_table(partial: DataFrame, total_pages: int, max_concepts: int) -> DataFrame:
    """Returns a row for each term, with its concept vector."""
    sums = (F.sum(name).alias(name) for name in ("pages", "count", "squares"))
    postings = F.slice(F.sort_array(F.flatten(F.collect_list("postings"))), 1, max_concepts or total_pages)
    totals = partial.where(F.col("other").isNull()).groupBy("term").agg(*sums, postings.alias("postings"))
    idf = F.log(total_pages / F.col("pages"))
    counts = F.transform("postings", lambda posting: posting.bitwiseAND((1 << COUNT_BITS) - 1).cast("int"))
    return totals.withColumns({"idf": idf, "counts": counts}).select(
        *("term", "pages", "count", "idf"),
        (F.sqrt("squares") * F.col("idf")).alias("norm"),
        F.transform("postings", lambda posting: F.shiftright(posting, COUNT_BITS).cast("int")).alias("concepts"),
        "counts",
        F.transform("counts", lambda count: (count * F.col("idf")).cast("float")).alias("weights"),
    )


def pair_table(partial: DataFrame, wikipedia: Wikipedia, min_count: int) -> DataFrame:
    """Returns a row for each two terms that stand side by side, with all their counts and values."""
    shipped = ship(partial.sparkSession.sparkContext, wikipedia)

    def measure(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        tables = shipped.get()
        N, T, p, t = tables.total_pages, tables.total_count, tables.terms.pages, tables.terms.count
        i, j = (tables.terms.find(hash_texts(batch[name].to_pylist())) for name in ("term", "other"))
        t_ij, pt_ij = (batch[name].to_numpy().astype(np.float64) for name in ("adjacent_count", "adjacent_pages"))
        p_ij, _ = tables.overlaps(i, j)
        values = [
            relatedness.pmi_p(N, p_ij, p[i], p[j]),
            relatedness.pmi_t(T, t_ij, t[i], t[j]),
            relatedness.pmi_c(N, pt_ij, p[i], p[j]),
            relatedness.ngd(N, p_ij, p[i], p[j]),
        ]
        yield pa.record_batch([*batch.columns, p_ij.round().astype(np.int64), *values], schema=_PAIR_SCHEMA)

    sums = (F.sum(name).alias(f"adjacent_{name}") for name in ("count", "pages"))
    totals = partial.where(F.col("other").isNotNull()).groupBy("term", "other").agg(*sums)
    return map_batches(totals.where(F.col("adjacent_pages") >= min_count), measure, _PAIR_SCHEMA)


def run_build_wikipedia(
    spark: SparkSession,
    inputs: Inputs,
    output: Output,
    language: Language,
    pruning: Pruning,
    partitions: int | None = None,
) -> Manifest:
    with output.staging() as staging:
        require_executors(spark, staging.root, inputs)
        folder, scratch = staging.folder, staging.scratch
        begin_step(spark, "reading articles")
        articles, counts = _read_articles(spark, inputs, folder, scratch / "read")
        total = counts["written"]

        begin_step(spark, "counting terms")
        pages = numbered_pages(articles, total, partitions)
        _write(pages.select("page", "id", "title"), folder / PAGES)
        partial = stored(partial_counts(pages, language), scratch / "counts")
        single = partial.where(F.col("other").isNull())
        counts["occurrences"] = single.agg(F.sum("count")).head(1)[0][0] or 0

        begin_step(spark, "writing concept vectors")
        terms = term_table(partial, total, pruning.max_concepts).where(F.col("pages") >= pruning.min_count)
        counts[TERMS], checksum = _write(terms, folder / TERMS, F.xxhash64("term", "pages", "count", "norm"))
        term_counts = single.groupBy("term").agg(F.sum("count").alias("count"))
        rates = term_counts.withColumn("per_million", 1e6 * F.col("count") / max(counts["occurrences"], 1))
        counts[FREQUENT_WORDS], _ = _write(
            rates.where(F.col("per_million") > pruning.frequent_rate), folder / FREQUENT_WORDS
        )

        begin_step(spark, "measuring pairs")
        settings = asdict(pruning) | inputs.settings()
        so_far = WikipediaFolder(folder, new_manifest(WIKIPEDIA, settings, counts, tokeniser=language.tokens.version))
        pairs = pair_table(partial, so_far.load("pmi_p"), pruning.min_count)
        counts[PAIRS], pair_checksum = _write(pairs, folder / PAIRS, F.xxhash64(*_PAIR_SCHEMA.names[:5]))

        content = fingerprint(repr([checksum, pair_checksum, total, pruning]).encode())
        manifest = new_manifest(WIKIPEDIA, settings, counts, tokeniser=language.tokens.version, content=content)
        staging.publish(manifest)
    return manifest


def _read_articles(
    spark: SparkSession, inputs: Inputs, folder: Location, scratch: Location
) -> tuple[DataFrame, dict[str, Any]]:
    """Reads and stores the articles, as stripping markup is the slowest step.

    Redirects and other pages have no text.
    """
    dumps = [file for file in inputs.files if file.format == DUMP]
    others = replace(inputs, files=tuple(file for file in inputs.files if file.format != DUMP))
    frames = [read_dump(spark, file) for file in dumps]
    frames += [read_inputs(spark, others, spread=False)] if others.files else []
    rows = stored_whole(reduce(DataFrame.unionByName, frames), dumps, scratch)

    # WikiExtractor repeats the title as the first line, which for a redirect is all the text.
    repeats_title = F.regexp_extract("text", r"^[^\r\n]*", 0) == F.col("title")
    rows = rows.withColumn(
        "text", F.when(repeats_title, F.substr("text", F.length("title") + 1)).otherwise(F.col("text"))
    )
    left_out = F.col("reason").isNull() & ~F.coalesce(F.col("text").rlike(r"\S"), F.lit(False))
    counts = write_rejects(rows.where(~left_out), folder, inputs.max_reject_rate) | {
        "left_out": rows.where(left_out).count()
    }
    return accepted(rows.where(~left_out)), counts


def _write(table: DataFrame, folder: Location, row_hash: Column | None = None) -> tuple[int, int | None]:
    """Writes a table, and returns its number of rows and a checksum that their order does not change."""
    seen = Observation()
    checksum = F.bit_xor(F.lit(0) if row_hash is None else row_hash)
    table.observe(seen, F.count("*").alias("rows"), checksum.alias("checksum")).write.parquet(folder.uri)
    return seen.get["rows"], seen.get["checksum"]
