"""`train`: features are computed in Spark, and the driver fits a bounded sample of them."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
from pyspark.sql import DataFrame, Observation, SparkSession
from pyspark.sql import functions as F

from kpe_spark.arrays import Array
from kpe_spark.documents import text_batches
from kpe_spark.features.familiarity import MIN_COUNT, entries
from kpe_spark.features.kim_kan.evidence import KEY_SECTIONS
from kpe_spark.formats.inputs import Inputs
from kpe_spark.manifest import Manifest, new_manifest
from kpe_spark.methods.catalogue import HULTH, RANKER, Untrained
from kpe_spark.methods.hulth import HulthLearner
from kpe_spark.methods.kim_kan.method import KimKanLearner, section_weights, tally_sections
from kpe_spark.methods.kim_kan.recipes import Recipe
from kpe_spark.methods.model_files import MODEL_FILE
from kpe_spark.methods.ranker import RankerLearner
from kpe_spark.methods.training import Learner, gold_keys, make_examples, require_both_classes
from kpe_spark.output import Output
from kpe_spark.spark.frames import map_batches
from kpe_spark.spark.rejects import accepted, write_rejects
from kpe_spark.spark.shipping import ship
from kpe_spark.spark.sources import read_inputs
from kpe_spark.spark.steps import begin_step
from kpe_spark.storage import Location
from kpe_spark.tables.lookup import PACKED_BITS, Lookup
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.batch import analyse
from kpe_spark.text.keys import hash_texts

# These bound the driver's memory.
MAX_DOCUMENTS = 30_000
MAX_EXAMPLES = 1_000_000
MAX_KEYPHRASE_COUNTS = 1_000_000

_DRAWS = 1 << 30
_LABELLED = ("title", "text", "keyphrases", "stemmed")
_ENTRY_SCHEMA = pa.schema([("hash", pa.int64())])
_TALLY_SCHEMA = pa.schema([(f"count_{at}", pa.int64()) for at in range(len(KEY_SECTIONS) + 1)])
_EXAMPLE_SCHEMA = pa.schema([("draw", pa.int64()), ("label", pa.bool_()), ("features", pa.binary())])


def _gold(documents: pa.RecordBatch) -> list[set[str]]:
    return gold_keys(documents["keyphrases"].to_pylist(), documents["stemmed"].to_pylist())


def keyphrase_counts(documents: DataFrame) -> Lookup:
    """In how many documents each phrase, and each word, is labelled."""

    def list_entries(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        hashes = hash_texts([entry for keys in _gold(batch) for entry in entries(keys)])
        yield pa.record_batch([hashes.view(np.int64)], schema=_ENTRY_SCHEMA)

    counts = map_batches(documents.select("keyphrases", "stemmed"), list_entries, _ENTRY_SCHEMA).groupBy("hash").count()
    kept = counts.where(F.col("count") >= MIN_COUNT).orderBy(F.desc("count"), "hash").limit(MAX_KEYPHRASE_COUNTS)
    table = kept.toArrow()
    return Lookup.of(table["hash"].to_numpy().view(np.uint64), table["count"].to_numpy(), PACKED_BITS)


def section_tally(documents: DataFrame, rules: tuple[int, ...]) -> Array:
    def tally(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        for rows, titles, texts in text_batches(batch):
            counts = tally_sections(analyse(titles, texts), _gold(batch[rows]), rules)
            yield pa.record_batch(list(counts[:, None]), schema=_TALLY_SCHEMA)

    totals = map_batches(documents.select(*_LABELLED), tally, _TALLY_SCHEMA).groupBy().sum().head(1)[0]
    return np.array([total or 0 for total in totals])


def labelled_examples(documents: DataFrame, learner: Learner, statistics: Statistics) -> DataFrame:
    """A row for each candidate, with its features as the bytes of a float32 vector."""
    shipped = ship(documents.sparkSession.sparkContext, (learner, statistics))

    def describe(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        for rows, titles, texts in text_batches(batch):
            features, label, draw = make_examples(titles, texts, _gold(batch[rows]), *shipped.get())
            vector = pa.binary(features.shape[1] * features.itemsize)
            packed = pa.FixedSizeBinaryArray.from_buffers(vector, len(label), [None, pa.py_buffer(features)])
            yield pa.record_batch([draw, label, packed.cast(pa.binary())], schema=_EXAMPLE_SCHEMA)

    return map_batches(documents.select(*_LABELLED), describe, _EXAMPLE_SCHEMA)


def run_train(
    spark: SparkSession,
    inputs: Inputs,
    output: Output,
    statistics: Statistics,
    method: Recipe | Untrained = RANKER,
    partitions: int | None = None,
    labels_only: Inputs | None = None,
) -> Manifest:
    """The labels of `labels_only` add to a ranker's keyphrase counts, but those documents give no examples."""
    with output.staging() as staging:
        begin_step(spark, "counting labels")
        unspread = read_inputs(spark, inputs, spread=False)
        counts = write_rejects(unspread, staging.folder, inputs.max_reject_rate)
        sampled = F.pmod(F.xxhash64("id"), F.lit(_DRAWS)) < _DRAWS * MAX_DOCUMENTS / counts["written"]
        documents = accepted(read_inputs(spark, inputs, partitions)).where(sampled)

        learner: Learner
        if isinstance(method, Recipe):
            learner = KimKanLearner(method, section_weights(section_tally(documents, method.rules)))
        elif method == HULTH:
            learner = HulthLearner()
        else:
            labelled = unspread.unionByName(read_inputs(spark, labels_only, spread=False)) if labels_only else unspread
            learner = RankerLearner(keyphrase_counts(accepted(labelled)))

        begin_step(spark, "computing features")
        seen = Observation()
        examples = labelled_examples(documents, learner, statistics).observe(seen, F.count("*").alias("examples"))
        examples.write.parquet(staging.scratch.uri)

        begin_step(spark, "fitting")
        features, label = _read_sample(staging.scratch, MAX_EXAMPLES / max(seen.get["examples"], 1))
        require_both_classes(label)
        trained = learner.fit(features.reshape(len(label), -1), label)
        model = trained.stored()
        assert model
        (staging.folder / MODEL_FILE).write_bytes(model.to_bytes())

        counts |= {"examples": len(label), "positive_examples": int(label.sum())}
        tables = statistics.fingerprints(trained.table_kinds)
        manifest = new_manifest(
            "model", model.settings | inputs.settings(), counts, model=model.fingerprint, tables=tables
        )
        staging.publish(manifest)
    return manifest


def _read_sample(folder: Location, share: float) -> tuple[Array, Array]:
    """Features and labels, chosen and ordered by their draws, so that partitioning cannot change the model."""
    dataset = ds.dataset(folder.path, _EXAMPLE_SCHEMA, "parquet", folder.filesystem)
    table = dataset.to_table(filter=ds.field("draw") <= min(int(share * 2**64), 2**64 - 1) - 2**63)
    table = table.sort_by([("draw", "ascending"), ("label", "ascending")])
    return np.frombuffer(bytearray().join(table["features"].to_pylist()), np.float32), table["label"].to_numpy()
