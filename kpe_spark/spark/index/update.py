"""`kpe index` makes one run from the last published one and the input."""

from dataclasses import dataclass
from typing import Any

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from kpe_spark.collection.index.known_rejects import write_exports, write_known
from kpe_spark.collection.index.rows import CONTENT, RETIRED_SCHEMA, ROW_SCHEMA
from kpe_spark.collection.index.settings import Request, given_settings, row_versions
from kpe_spark.collection.index.summary import Attempt, timestamp
from kpe_spark.errors import KpeError
from kpe_spark.pipeline import Pipeline
from kpe_spark.spark.executors import require_executors
from kpe_spark.spark.extract import extract_keyphrases
from kpe_spark.spark.frames import read_folders, stored
from kpe_spark.spark.index.changes import Changes, find_changes
from kpe_spark.spark.index.counts import write_counts, write_table
from kpe_spark.spark.index.current import current_rows
from kpe_spark.spark.sources import task_count
from kpe_spark.spark.steps import begin_step
from kpe_spark.store.index import COUNTS, DOCUMENTS, LAYER_PARTS, RETIRED, TABLE, Run, Snapshot, Store
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import Manifest, new_manifest
from kpe_spark.store.output import REJECTS
from kpe_spark.tables.ngram_table import Counting, load_table

# Readers open every layer, and those with no Spark hold the retired ids in memory.
MOST_LAYERS, MOST_RETIRED = 30, 5_000_000
_TEXT_PER_STORED_BYTE = 2
_CONTENT = ("id", *(field.name for field in CONTENT))


def run_index(
    spark: SparkSession, store: Store, base: Snapshot | None, request: Request, attempt: Attempt, keep_runs: int
) -> None:
    """Makes a run, and notes what it did in the attempt's summary."""
    changed_settings = request.changes_from(base)
    spark.conf.set("spark.sql.parquet.writeLegacyFormat", "false")  # readers with no Spark name nested columns by path
    with store.new_run(base) as run:
        require_executors(spark, run.folder, request.inputs)
        begin_step(spark, "comparing the input with the index")
        scratch = run.folder / "_scratch"
        indexed = current_rows(spark, base)
        changes = find_changes(indexed, base, request, scratch, attempt)
        counts = changes.counts | {"rescored": 0, "tokenised": 0}
        attempt.summary |= {"changed_settings": changed_settings, "counts": counts}
        attempt.summary["rejects"] = str(attempt.log / REJECTS) if counts["rejected"] else None

        if base and not changes.any() and not _is_due(base, request):
            manifest, status = base.manifest, "unchanged"
        else:
            manifest, status = _Update(spark, run, base, request, indexed, changes, scratch).write(counts), "published"
            scratch.remove()
            run.publish(manifest)
        counts |= manifest["counts"]
        attempt.summary |= {"status": status, "run": manifest["run"], "layers": len(manifest["layers"])}
    try:
        if changes.exports is not None:
            write_exports(store, changes.exports)
        store.remove_old(keep_runs)
        if changes.harmless_rejects is not None:
            write_known(store, changes.harmless_rejects)
    except OSError as error:
        attempt.warn(f"The run is done, but tidying up failed: {error}")


def _is_due(base: Snapshot, request: Request) -> bool:
    """Tells whether there is work to do though no document has changed."""
    if request.needs_recount(base) or (request.compact and len(base.layers) > 1):
        return True
    if not request.rescore:
        return False
    fingerprints, earlier = request.pipeline.fingerprints(), base.manifest["fingerprints"]["tables"]
    fingerprints["tables"] |= {"idf": earlier["idf"]} if "idf" in earlier else {}
    settings = request.settings(base)
    same = given_settings(settings) == given_settings(base.manifest["settings"])
    same &= row_versions(settings, fingerprints) == base.manifest["versions"]
    return not same or base.manifest["counts"]["outdated"] > 0


@dataclass(frozen=True)
class _Update:
    spark: SparkSession
    run: Run
    base: Snapshot | None
    request: Request
    indexed: DataFrame
    changes: Changes
    scratch: Location

    @property
    def recounts(self) -> bool:
        return self.base is not None and self.request.needs_recount(self.base)

    @property
    def compacts(self) -> bool:
        """Tells whether the new layer takes in all the others."""
        layers = self.base.manifest["layers"] if self.base else []
        retired = sum(layer["retired"] for layer in layers[1:]) + self.changes.retired_count
        asked = self.request.compact or self.request.rescore
        return asked or self.recounts or len(layers) >= MOST_LAYERS or retired > MOST_RETIRED

    @property
    def staying(self) -> DataFrame:
        return self.indexed.join(self.changes.retired, "id", "left_anti")

    def write(self, counts: dict[str, int]) -> Manifest:
        """Writes the run's files, and returns the manifest that would publish them. `counts` gets those of its work."""
        base, settings, folder = self.base, self.request.settings(self.base), self.run.folder
        before = base.manifest["counts"]["documents"] if base else 0
        documents = before + counts["new"] - counts["removed"]

        begin_step(self.spark, "counting n-grams")
        counting = Counting(self.request.pipeline.language, settings["min_count"], settings["max_words"])
        self._write_counts(counting)
        begin_step(self.spark, "merging counts")
        below = base.folders(COUNTS) if base and not self.compacts else []
        write_table(self.spark, [*below, folder / COUNTS], documents, counting, folder / TABLE)

        begin_step(self.spark, "extracting keyphrases")
        if base and not self.request.inputs and not self.request.rescore:
            fingerprints = base.manifest["fingerprints"] | {"tokeniser": counting.language.tokens.version}
            versions = base.manifest["versions"]
            self.staying.write.parquet((folder / DOCUMENTS).uri)
        else:
            pipeline = self.request.pipeline.with_idf(load_table(folder / TABLE))
            fingerprints = pipeline.fingerprints()
            versions = row_versions(settings, fingerprints)
            self._write_documents(pipeline, versions)

        begin_step(self.spark, "publishing")
        self._write_retired()
        layer = {"name": self.run.name, "run": self.run.number, "retired": self.changes.retired_count}
        layer["bytes"] = {part: (folder / part).parquet_bytes() for part in LAYER_PARTS}
        manifest = new_manifest("index", settings, {}, **fingerprints) | {
            "history": self.run.history(base),
            "run": self.run.number,
            "published": timestamp(),
            "versions": versions,
            "layers": [*(base.manifest["layers"] if base and not self.compacts else []), layer],
            "column_types": self.changes.column_types,
        }
        manifest["counts"], made = self._checked(Snapshot(self.run.store.root, manifest), documents)
        counts["rescored"] = made - counts["new"] - counts["changed"]
        counts["tokenised"] = documents if self.recounts else made + self.changes.retired_count
        return manifest

    def _spread(self, rows: DataFrame, stored_bytes: int) -> DataFrame:
        tasks = self.request.partitions or task_count(self.spark, _TEXT_PER_STORED_BYTE * stored_bytes)
        return rows.select(*_CONTENT).repartition(tasks)

    def _with_fresh(self, rows: DataFrame) -> DataFrame:
        """Adds the new and changed documents to `rows`, which are most of the index."""
        size = sum(layer["bytes"][DOCUMENTS] for layer in self.base.manifest["layers"]) if self.base else 0
        both = self.changes.fresh.select(*_CONTENT).unionByName(rows.select(*_CONTENT))
        return self._spread(both, size + self.changes.fresh_bytes)

    def _write_counts(self, counting: Counting) -> None:
        folder = self.run.folder / COUNTS
        if self.recounts:
            write_counts(self._with_fresh(self.staying), None, [], counting, folder)
            return
        removed = None
        if self.changes.retired_count:
            old_texts = self.indexed.join(self.changes.retired, "id", "left_semi").select(*_CONTENT)
            scratch = self.scratch / "removed"
            removed = self._spread(stored(old_texts, scratch), scratch.parquet_bytes())
        merged = self.base.folders(COUNTS) if self.base and self.compacts else []
        write_counts(self._spread(self.changes.fresh, self.changes.fresh_bytes), removed, merged, counting, folder)

    def _write_documents(self, pipeline: Pipeline, versions: dict[str, str]) -> None:
        if self.request.rescore:
            due, carried = self._with_fresh(self.staying.where(~_is_current(versions))), _is_current(versions)
        else:
            due, carried = self._spread(self.changes.fresh, self.changes.fresh_bytes), F.lit(self.compacts)
        unread = F.lit(None).cast("string")
        found = extract_keyphrases(due.withColumns({"source": unread, "reason": unread}), pipeline, CONTENT)
        # Its words are counted already, so a document that fails stays, with no model, for --rescore to try again.
        failed = F.col("reason").isNotNull()
        rows = found.withColumns(
            {
                "keyphrases": F.when(failed, F.array()).otherwise(F.col("keyphrases")),
                "warnings": F.when(failed, F.array("reason")).otherwise(F.col("warnings")),
                "run": F.lit(self.run.number).cast("long"),
                **{name: F.when(~failed, version) for name, version in versions.items()},
            }
        ).select(ROW_SCHEMA.names)
        rows.unionByName(self.staying.where(carried)).write.parquet((self.run.folder / DOCUMENTS).uri)

    def _write_retired(self) -> None:
        """A compacted layer keeps the ids that are gone for good, for exports that have yet to delete them."""
        retired = self.changes.retired.select("id", F.lit(self.run.number).cast("long").alias("run"))
        if self.base and self.compacts:
            ever = retired.unionByName(read_folders(self.spark, self.base.folders(RETIRED), RETIRED_SCHEMA))
            present = read_folders(self.spark, [self.run.folder / DOCUMENTS], ROW_SCHEMA)
            retired = ever.join(present, "id", "left_anti").groupBy("id").agg(F.max("run").alias("run"))
        retired.write.parquet((self.run.folder / RETIRED).uri)

    def _checked(self, snapshot: Snapshot, expected: int) -> tuple[dict[str, Any], int]:
        """Returns the counts of the index as readers will find it, and how many of its rows this run made."""
        [[documents, outdated, warned, made]] = (
            current_rows(self.spark, snapshot)
            .select(
                F.count("*"),
                F.count_if(~_is_current(snapshot.manifest["versions"])),
                F.count_if(F.size("warnings") > 0),
                F.count_if(F.col("run") == self.run.number),
            )
            .collect()
        )
        if documents != expected:
            raise KpeError(f"The index would have {documents:,} documents, not {expected:,}; nothing is published.")
        return {"documents": documents, "outdated": outdated, "warned": warned}, made


def _is_current(versions: dict[str, str]) -> Column:
    return F.col("model").eqNullSafe(versions["model"]) & F.col("statistics").eqNullSafe(versions["statistics"])
