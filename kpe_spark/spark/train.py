"""`train`: Spark reads the documents, and the driver fits a bounded sample: of them, or of their candidates."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
from pyspark.sql import DataFrame, Observation, SparkSession
from pyspark.sql import functions as F

from kpe_spark.features.kim_kan.evidence import KEY_SECTIONS
from kpe_spark.formats.inputs import Inputs
from kpe_spark.kernels.arrays import Array
from kpe_spark.languages import default_language
from kpe_spark.methods.catalogue import ToTrain
from kpe_spark.methods.common.model_files import MODEL_FILE, StoredModel
from kpe_spark.methods.common.training import Learner, gold_keys, make_examples, require_both_classes
from kpe_spark.methods.hulth import HulthLearner
from kpe_spark.methods.kim_kan.method import KimKanLearner, section_weights, tally_sections
from kpe_spark.methods.kim_kan.recipes import Recipe
from kpe_spark.methods.ranker.model import RankerModel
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
from kpe_spark.text.documents import Document
from kpe_spark.text.language import Language
from kpe_spark.training.held_out import train_and_compare

# These bound the driver's memory.
MAX_DOCUMENTS = 30_000
MAX_EXAMPLES = 1_000_000
MAX_RANKER_DOCUMENTS = 10_000
MAX_RANKER_CHARACTERS = 50_000_000

_DRAWS = 1 << 30
_LABELLED = ("title", "text", "keyphrases", "stemmed")
_TALLY_SCHEMA = pa.schema([(f"count_{at}", pa.int64()) for at in range(len(KEY_SECTIONS) + 1)])
_EXAMPLE_SCHEMA = pa.schema([("draw", pa.int64()), ("label", pa.bool_()), ("features", pa.binary())])


def _gold(documents: pa.RecordBatch, language: Language) -> list[set[str]]:
    return gold_keys(documents["keyphrases"].to_pylist(), documents["stemmed"].to_pylist(), language)


def section_tally(documents: DataFrame, rules: tuple[int, ...]) -> Array:
    def tally(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        for rows, titles, texts in text_batches(batch):
            counts = tally_sections(
                analyse(titles, texts, default_language()), _gold(batch[rows], default_language()), rules
            )
            yield pa.record_batch(list(counts[:, None]), schema=_TALLY_SCHEMA)

    totals = map_batches(documents.select(*_LABELLED), tally, _TALLY_SCHEMA).groupBy().sum().head(1)[0]
    return np.array([total or 0 for total in totals])


def labelled_examples(documents: DataFrame, learner: Learner, statistics: Statistics) -> DataFrame:
    """A row for each candidate, with its features as the bytes of a float32 vector."""
    shipped = ship(documents.sparkSession.sparkContext, (learner, statistics))

    def describe(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        for rows, titles, texts in text_batches(batch):
            features, label, draw = make_examples(
                analyse(titles, texts, default_language()), _gold(batch[rows], default_language()), *shipped.get()
            )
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
        report = {}
        if isinstance(wanted.start, RankerModel):
            sample = sample_documents(accepted(unspread))
            begin_step(spark, "fitting")
            (ranker, label), report["held_out"] = train_and_compare(
                sample, wanted.start, statistics, default_language()
            )
            model = ranker.stored()
            counts["sampled"] = len(sample)
        else:
            sampled = F.pmod(F.xxhash64("id"), F.lit(_DRAWS)) < _DRAWS * MAX_DOCUMENTS / counts["written"]
            documents = accepted(read_inputs(spark, inputs, partitions)).where(sampled)
            model, label = _fit_candidates(documents, wanted.start, statistics, staging.scratch)
        (staging.folder / MODEL_FILE).write_bytes(model.to_bytes())

        counts |= {"examples": len(label), "positive_examples": int(label.sum())}
        tables = statistics.fingerprints(wanted.table_kinds, default_language())
        settings = model.settings | inputs.settings()
        manifest = (
            new_manifest(
                "model",
                settings,
                counts,
                tokeniser=default_language().tokens.version,
                model=model.fingerprint,
                tables=tables,
            )
            | report
        )
        staging.publish(manifest)
    return manifest


def sample_documents(documents: DataFrame) -> list[Document]:
    """In a random order that depends on the documents alone."""
    documents = documents.select(F.xxhash64("id", *_LABELLED).cast("string").alias("id"), *_LABELLED)  # ids may repeat
    length = F.length(F.concat_ws("", "title", "text"))
    sizes = documents.select(F.xxhash64("title", "text").alias("draw"), "id", length.alias("length"))
    first = sizes.distinct().orderBy("draw", "id").limit(MAX_RANKER_DOCUMENTS).collect()
    fitting = np.cumsum([row.length for row in first]).searchsorted(MAX_RANKER_CHARACTERS, "right")
    ids = [row.id for row in first[: max(int(fitting), 1)]]
    # A join, as a sort with a limit would hold that many texts for each partition.
    wanted = F.broadcast(documents.sparkSession.createDataFrame([(id,) for id in ids], "id string"))
    rows = documents.join(wanted, "id", "left_semi").dropDuplicates(["id"]).collect()
    by_id = {row.id: Document("", **row.asDict()) for row in rows}
    return [by_id[id] for id in ids]


def _fit_candidates(
    documents: DataFrame, recipe: Recipe | None, statistics: Statistics, scratch: Location
) -> tuple[StoredModel, Array]:
    """One of Kim & Kan's recipes, or else Hulth's baseline; and the labels that it was fitted to."""
    learner: Learner = HulthLearner()
    if recipe:
        learner = KimKanLearner(recipe, section_weights(section_tally(documents, recipe.rules)))
    begin_step(documents.sparkSession, "computing features")
    seen = Observation()
    examples = labelled_examples(documents, learner, statistics).observe(seen, F.count("*").alias("examples"))
    examples.write.parquet(scratch.uri)

    begin_step(documents.sparkSession, "fitting")
    features, label = _read_sample(scratch, MAX_EXAMPLES / max(seen.get["examples"], 1))
    require_both_classes(label)
    model = learner.fit(features.reshape(len(label), -1), label).stored()
    assert model
    return model, label


def _read_sample(folder: Location, share: float) -> tuple[Array, Array]:
    """Features and labels, chosen and ordered by their draws, so that partitioning cannot change the model."""
    dataset = ds.dataset(folder.path, _EXAMPLE_SCHEMA, "parquet", folder.filesystem)
    table = dataset.to_table(filter=ds.field("draw") <= min(int(share * 2**64), 2**64 - 1) - 2**63)
    table = table.sort_by([("draw", "ascending"), ("label", "ascending")])
    return np.frombuffer(bytearray().join(table["features"].to_pylist()), np.float32), table["label"].to_numpy()
