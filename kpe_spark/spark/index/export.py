"""`kpe export -o DIR` writes the current index as one plain folder of results."""

from pyspark.sql import SparkSession

from kpe_spark.errors import KpeError
from kpe_spark.spark.executors import require_executors
from kpe_spark.spark.index.current import as_published
from kpe_spark.spark.rejects import write_no_rejects
from kpe_spark.spark.result_files import write_results
from kpe_spark.spark.steps import begin_step
from kpe_spark.store.index import Snapshot
from kpe_spark.store.manifest import Manifest, new_manifest
from kpe_spark.store.output import Output


def run_export(
    spark: SparkSession, snapshot: Snapshot, output: Output, file_format: str = "parquet", keep_text: bool = False
) -> Manifest:
    with output.staging() as staging:
        require_executors(spark, staging.root)
        begin_step(spark, "writing results")
        rows = as_published(spark, snapshot).drop(*(() if keep_text else ("title", "text")))
        written, warned = write_results(rows, staging.folder, file_format)
        if written != (documents := snapshot.manifest["counts"]["documents"]):
            raise KpeError(f"The index has {documents:,} documents but {written:,} were written; nothing is published.")
        write_no_rejects(staging.folder)

        origin = {"index": str(snapshot.root), "run": snapshot.number, "format": file_format, "keep_text": keep_text}
        counts = {"read": documents, "written": written, "rejected": 0, "warned": warned}
        fingerprints = snapshot.manifest["fingerprints"]
        manifest = new_manifest("keyphrases", snapshot.manifest["settings"] | origin, counts, **fingerprints)
        staging.publish(manifest)
    return manifest
