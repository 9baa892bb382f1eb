"""The map stage: documents to keyphrases."""

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, Observation, SparkSession
from pyspark.sql import functions as F

from kpe_spark.errors import KpeError
from kpe_spark.formats.inputs import Inputs
from kpe_spark.manifest import Manifest, new_manifest
from kpe_spark.output import Output
from kpe_spark.pipeline import Pipeline
from kpe_spark.results import RESULT_SCHEMA
from kpe_spark.spark.frames import map_batches, stored
from kpe_spark.spark.rejects import accepted, reject_repeated_ids, write_rejects
from kpe_spark.spark.shipping import ship
from kpe_spark.spark.sources import read_inputs
from kpe_spark.spark.steps import begin_step
from kpe_spark.storage import Location

_TEXT = ("title", "text")
_OUTCOME_SCHEMA = pa.schema([*RESULT_SCHEMA, *((name, pa.string()) for name in ("source", "reason", *_TEXT))])


def extract_keyphrases(documents: DataFrame, pipeline: Pipeline, keep_text: bool = False) -> DataFrame:
    """One row for each row of `documents`: its result, or its `source` and the `reason` that it has none."""
    shipped = ship(documents.sparkSession.sparkContext, pipeline)

    def extract(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        return outcomes(shipped.get(), batch, ("source", *_TEXT) if keep_text else ("source",))

    return map_batches(documents.select("source", "id", "title", "text", "reason"), extract, _OUTCOME_SCHEMA)


def outcomes(pipeline: Pipeline, documents: pa.RecordBatch, kept: Sequence[str] = ()) -> Iterator[pa.RecordBatch]:
    """The columns `kept` are carried from each document to its result."""
    if documents["reason"].null_count < len(documents):
        rejects = documents.filter(documents["reason"].is_valid())
        yield _outcome(len(rejects), id=rejects["id"], source=rejects["source"], reason=rejects["reason"])
        documents = documents.filter(documents["reason"].is_null())
    yield from _isolating_failures(pipeline, documents, kept)


def _isolating_failures(pipeline: Pipeline, documents: pa.RecordBatch, kept: Sequence[str]) -> Iterator[pa.RecordBatch]:
    """Halve a batch that fails until the document to blame is alone."""
    try:
        results = pipeline.extract(documents)
    except Exception as error:
        pipeline.run([""], ["A sound document."])  # if this fails too, the fault is the worker's: fail the task
        if len(documents) > 1:
            yield from _isolating_failures(pipeline, documents.slice(0, len(documents) // 2), kept)
            yield from _isolating_failures(pipeline, documents.slice(len(documents) // 2), kept)
        else:
            reason = f"extraction failed: {type(error).__name__}: {error}"
            yield _outcome(1, id=documents["id"], source=documents["source"], reason=[reason])
    else:
        columns = {name: results[name].combine_chunks() for name in RESULT_SCHEMA.names}
        yield _outcome(len(results), **columns, **{name: documents[name] for name in kept})


def _outcome(size: int, **columns: Any) -> pa.RecordBatch:
    filled = [columns.get(field.name, pa.nulls(size, field.type)) for field in _OUTCOME_SCHEMA]
    return pa.record_batch(filled, schema=_OUTCOME_SCHEMA)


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
        # Results and rejects are two writes. Storing the outcomes first keeps the extraction from running twice.
        begin_step(spark, "extracting keyphrases")
        found = stored(extract_keyphrases(read_inputs(spark, inputs, partitions), pipeline, keep_text), staging.scratch)

        begin_step(spark, "writing results")
        found = reject_repeated_ids(found)
        counts = write_rejects(found, staging.folder, inputs.max_reject_rate)
        results = accepted(found).select(*RESULT_SCHEMA.names, *(_TEXT if keep_text else ()))
        written, warned = _write_results(results, staging.folder, file_format)
        if written != counts["written"]:
            raise KpeError(
                f"{counts['written']:,} documents were extracted but {written:,} written; nothing is published."
            )

        settings = pipeline.settings | inputs.settings() | {"format": file_format, "keep_text": keep_text}
        manifest = new_manifest("keyphrases", settings, counts | {"warned": warned}, **pipeline.fingerprints())
        staging.publish(manifest)
    return manifest


def _write_results(results: DataFrame, folder: Location, file_format: str) -> tuple[int, int]:
    """The number of rows written, and of those with a warning."""
    seen = Observation()
    counted = results.observe(seen, F.count("*").alias("written"), F.count_if(F.size("warnings") > 0).alias("warned"))
    counted.write.mode("append").format("json" if file_format == "jsonl" else "parquet").save(folder.uri)
    for entry in folder.entries():
        if entry.base_name.endswith(".json"):  # so that *.jsonl matches the rows and not the manifest
            folder.filesystem.move(entry.path, entry.path + "l")
        elif entry.base_name.endswith(".json.crc"):
            folder.filesystem.delete_file(entry.path)
    return seen.get["written"], seen.get["warned"]
