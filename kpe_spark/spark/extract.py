"""The map stage turns documents into keyphrases."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from kpe_spark.errors import KpeError
from kpe_spark.formats.inputs import Inputs
from kpe_spark.pipeline import Pipeline
from kpe_spark.results import RESULT_SCHEMA
from kpe_spark.spark.executors import require_executors
from kpe_spark.spark.frames import map_batches
from kpe_spark.spark.kept_columns import KeptColumns
from kpe_spark.spark.parts import Part, move_results, read_results, settle_rejects, write_part
from kpe_spark.spark.result_files import write_results
from kpe_spark.spark.shipping import ship
from kpe_spark.spark.sources import for_each_task
from kpe_spark.spark.steps import begin_step
from kpe_spark.store.manifest import Manifest, new_manifest
from kpe_spark.store.output import Output

_TEXT = (pa.field("title", pa.string()), pa.field("text", pa.string()))
_OUTCOME = (*RESULT_SCHEMA, pa.field("source", pa.string()), pa.field("reason", pa.string()))


def extract_keyphrases(documents: DataFrame, pipeline: Pipeline, carried: Sequence[pa.Field] = ()) -> DataFrame:
    """Returns one row for each row of `documents`: its result, or its `source` and the `reason` that it has none."""
    shipped = ship(documents.sparkSession.sparkContext, pipeline)

    def extract(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        return outcomes(shipped.get(), batch, carried)

    return map_batches(documents.drop("keyphrases", "stemmed"), extract, pa.schema([*_OUTCOME, *carried]))


def outcomes(
    pipeline: Pipeline, documents: pa.RecordBatch, carried: Sequence[pa.Field] = ()
) -> Iterator[pa.RecordBatch]:
    """Yields each document's result or reject. The columns `carried` go from a document to its row."""
    schema = pa.schema([*_OUTCOME, *carried])
    for rows, found in _by_outcome(pipeline, documents):
        columns = {name: rows[name] for name in schema.names if name not in ("keyphrases", "warnings")} | found
        filled = [columns.get(field.name, pa.nulls(len(rows), field.type)) for field in schema]
        yield pa.record_batch(filled, schema=schema)


def _by_outcome(pipeline: Pipeline, documents: pa.RecordBatch) -> Iterator[tuple[pa.RecordBatch, dict[str, Any]]]:
    """Yields runs of documents, with their new columns.

    A batch that fails is halved until the one to blame is alone.
    """
    if documents["reason"].null_count < len(documents):
        yield documents.filter(documents["reason"].is_valid()), {}
        documents = documents.filter(documents["reason"].is_null())
    try:
        results = pipeline.extract(documents)
    except Exception as error:
        pipeline.run([""], ["A sound document."])  # if this fails too, the fault is the worker's: fail the task
        if len(documents) > 1:
            yield from _by_outcome(pipeline, documents.slice(0, len(documents) // 2))
            yield from _by_outcome(pipeline, documents.slice(len(documents) // 2))
        else:
            yield documents, {"reason": [f"extraction failed: {type(error).__name__}: {error}"]}
    else:
        yield documents, {name: results[name].combine_chunks() for name in RESULT_SCHEMA.names}


def run_extract(
    spark: SparkSession,
    inputs: Inputs,
    output: Output,
    pipeline: Pipeline,
    file_format: str = "parquet",
    partitions: int | None = None,
    keep_text: bool = False,
) -> Manifest:
    with output.staging() as staging:
        require_executors(spark, staging.root, inputs)
        begin_step(spark, "extracting keyphrases")
        text, kept = _TEXT if keep_text else (), KeptColumns.of(inputs)
        carried, shipped, scratch = [*text, *kept.fields], ship(spark.sparkContext, pipeline), staging.scratch
        schema = pa.schema([*RESULT_SCHEMA, *carried])
        scratch.make_folder()

        def extract(documents: Iterable[pa.RecordBatch]) -> Part:
            found = (rows for batch in documents for rows in outcomes(shipped.get(), batch, carried))
            return write_part(found, schema, scratch)

        parts = for_each_task(spark, inputs, extract, partitions, kept)

        begin_step(spark, "writing results")
        counts, void = settle_rejects(spark, parts, staging.folder, inputs.max_reject_rate)
        if void is None and file_format == "parquet" and not kept.names:
            written, warned = move_results(parts, staging.folder)
        else:
            rows = read_results(spark, parts, schema, void)
            results = rows.select(*RESULT_SCHEMA.names, *(field.name for field in text), *kept.restored(rows))
            written, warned = write_results(results, staging.folder, file_format)
        if written != counts["written"]:
            raise KpeError(
                f"{counts['written']:,} documents were extracted but {written:,} written; nothing is published."
            )

        settings = pipeline.settings | inputs.settings() | {"format": file_format, "keep_text": keep_text}
        settings["keep_columns"] = list(kept.names)
        counts["warned"] = warned
        if pipeline.vocabulary:
            counts |= {"terms": len(pipeline.vocabulary), "labels": pipeline.vocabulary.label_count}
        manifest = new_manifest("keyphrases", settings, counts, **pipeline.fingerprints())
        staging.publish(manifest)
    return manifest
