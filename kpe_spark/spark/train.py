"""In `train`, Spark reads the documents, and the driver fits a bounded sample of them or of their candidates."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
from pyspark.sql import DataFrame, Observation, SparkSession
from pyspark.sql import functions as F

from kpe_spark.formats.inputs import Inputs
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.model_files import MODEL_FILE
from kpe_spark.methods.common.training import (
    CandidateLearner,
    DocumentLearner,
    Fitted,
    gold_keys,
    make_examples,
    require_both_classes,
)
from kpe_spark.methods.loading import ToTrain
from kpe_spark.spark.executors import require_executors
from kpe_spark.spark.frames import map_batches
from kpe_spark.spark.rejects import accepted, write_rejects
from kpe_spark.spark.shipping import ship
from kpe_spark.spark.sources import read_inputs
from kpe_spark.spark.steps import begin_step
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import Manifest, new_manifest
from kpe_spark.store.output import Output
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.analysis import analyse
from kpe_spark.text.arrow import text_batches
from kpe_spark.text.batch import Batch
from kpe_spark.text.documents import Document
from kpe_spark.text.language import Language
from kpe_spark.training.held_out import train_and_compare

# These bound the driver's memory.
MAX_DOCUMENTS = 30_000
MAX_EXAMPLES = 1_000_000
MAX_WHOLE_DOCUMENTS = 10_000  # for a learner that takes them whole
MAX_CHARACTERS = 50_000_000

_DRAWS = 1 << 30
_LABELLED = ("title", "text", "keyphrases", "stemmed")
_EXAMPLE_SCHEMA = pa.schema([("draw", pa.int64()), ("label", pa.bool_()), ("features", pa.binary())])


def _analysed(documents: pa.RecordBatch, language: Language) -> Iterator[tuple[Batch, list[set[str]]]]:
    """Yields each batch with the keys of its documents' labels."""
    for rows, titles, texts in text_batches(documents):
        labels, stemmed = (documents[name][rows].to_pylist() for name in ("keyphrases", "stemmed"))
        yield analyse(titles, texts, language), gold_keys(labels, stemmed, language)


def total_tally(documents: DataFrame, learner: CandidateLearner, language: Language) -> Array:
    schema = pa.schema([(f"count_{at}", pa.int64()) for at in range(learner.tally_size)])

    def tally(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        for batch, gold in _analysed(rows, language):
            yield pa.record_batch(list(learner.tally(batch, gold)[:, None]), schema=schema)

    totals = map_batches(documents.select(*_LABELLED), tally, schema).groupBy().sum().head(1)[0]
    return np.array([total or 0 for total in totals])


def labelled_examples(
    documents: DataFrame, learner: CandidateLearner, statistics: Statistics, language: Language
) -> DataFrame:
    """Returns a row for each candidate, with its features as the bytes of a float32 vector."""
    shipped = ship(documents.sparkSession.sparkContext, (learner, statistics))

    def describe(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        for batch, gold in _analysed(rows, language):
            features, label, draw = make_examples(batch, gold, *shipped.get())
            vector = pa.binary(features.shape[1] * features.itemsize)
            packed = pa.FixedSizeBinaryArray.from_buffers(vector, len(label), [None, pa.py_buffer(features)])
            yield pa.record_batch([draw, label, packed.cast(pa.binary())], schema=_EXAMPLE_SCHEMA)

    return map_batches(documents.select(*_LABELLED), describe, _EXAMPLE_SCHEMA)


def run_train(
    spark: SparkSession,
    inputs: Inputs,
    output: Output,
    statistics: Statistics,
    wanted: ToTrain,
    partitions: int | None = None,
) -> Manifest:
    with output.staging() as staging:
        require_executors(spark, staging.root, inputs)
        begin_step(spark, "reading labels")
        unspread = read_inputs(spark, inputs, spread=False)
        counts = write_rejects(unspread, staging.folder, inputs.max_reject_rate)
        learner, language, report = wanted.learner, wanted.language, {}
        if isinstance(learner, DocumentLearner):
            sample = sample_documents(accepted(unspread))
            begin_step(spark, "fitting")
            (method, label), report["held_out"] = train_and_compare(sample, learner, statistics, language)
            counts["sampled"] = len(sample)
        else:
            sampled = F.pmod(F.xxhash64("id"), F.lit(_DRAWS)) < _DRAWS * MAX_DOCUMENTS / counts["written"]
            documents = accepted(read_inputs(spark, inputs, partitions)).where(sampled)
            method, label = _fit_candidates(documents, learner, statistics, language, staging.scratch)
        model = method.stored()
        assert model
        (staging.folder / MODEL_FILE).write_bytes(model.to_bytes())

        counts |= {"examples": len(label), "positive_examples": int(label.sum())}
        tables = statistics.fingerprints(learner.table_kinds, language)
        settings = model.settings | inputs.settings()
        fingerprints: dict[str, Any] = wanted.provenance | {"model": model.fingerprint, "tables": tables}
        manifest = new_manifest("model", settings, counts, **fingerprints) | report
        staging.publish(manifest)
    return manifest


def sample_documents(documents: DataFrame) -> list[Document]:
    """Returns a bounded sample, in a random order that depends on the documents alone."""
    documents = documents.select(F.xxhash64("id", *_LABELLED).cast("string").alias("id"), *_LABELLED)  # ids may repeat
    length = F.length(F.concat_ws("", "title", "text"))
    sizes = documents.select(F.xxhash64("title", "text").alias("draw"), "id", length.alias("length"))
    first = sizes.distinct().orderBy("draw", "id").limit(MAX_WHOLE_DOCUMENTS).collect()
    fitting = np.cumsum([row.length for row in first]).searchsorted(MAX_CHARACTERS, "right")
    ids = [row.id for row in first[: max(int(fitting), 1)]]
    # A join, as a sort with a limit would hold that many texts for each partition.
    wanted = F.broadcast(documents.sparkSession.createDataFrame([(id,) for id in ids], "id string"))
    rows = documents.join(wanted, "id", "left_semi").dropDuplicates(["id"]).collect()
    by_id = {row.id: Document("", **row.asDict()) for row in rows}
    return [by_id[id] for id in ids]


def _fit_candidates(
    documents: DataFrame, learner: CandidateLearner, statistics: Statistics, language: Language, scratch: Location
) -> Fitted:
    if learner.tally_size:
        learner = learner.with_tally(total_tally(documents, learner, language))
    begin_step(documents.sparkSession, "computing features")
    seen = Observation()
    examples = labelled_examples(documents, learner, statistics, language)
    examples.observe(seen, F.count("*").alias("examples")).write.parquet(scratch.uri)

    begin_step(documents.sparkSession, "fitting")
    features, label = _read_sample(scratch, MAX_EXAMPLES / max(seen.get["examples"], 1))
    require_both_classes(label)
    return Fitted(learner.fit(features.reshape(len(label), -1), label), label)


def _read_sample(folder: Location, share: float) -> tuple[Array, Array]:
    """Returns features and labels, chosen and ordered by their draws, so that partitioning cannot change the model."""
    dataset = ds.dataset(folder.path, _EXAMPLE_SCHEMA, "parquet", folder.filesystem)
    table = dataset.to_table(filter=ds.field("draw") <= min(int(share * 2**64), 2**64 - 1) - 2**63)
    table = table.sort_by([("draw", "ascending"), ("label", "ascending")])
    return np.frombuffer(bytearray().join(table["features"].to_pylist()), np.float32), table["label"].to_numpy()
