"""This module finds what the input adds to an index, changes in it and no longer has. It tokenises no text."""

import json
from collections import Counter
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from kpe_spark.collection.index.known_rejects import read_exports
from kpe_spark.collection.index.settings import Request
from kpe_spark.collection.index.summary import Attempt
from kpe_spark.errors import NoDocuments, SettingsError
from kpe_spark.formats.inputs import Inputs
from kpe_spark.spark.frames import stored
from kpe_spark.spark.index.pruning import counted, find_doubts, objection, survey
from kpe_spark.spark.kept_columns import KeptColumns, fitting_types
from kpe_spark.spark.rejects import accepted, reject_repeated_ids, write_rejects
from kpe_spark.spark.sources import read_inputs
from kpe_spark.store.index import Snapshot, Store
from kpe_spark.store.locations import Location

NEW, CHANGED, MISSING, UNREADABLE = _KINDS = ("new", "changed", "missing", "unreadable")


@dataclass(frozen=True)
class Changes:
    fresh: DataFrame  # the new and changed documents
    fresh_bytes: int  # as stored
    retired: DataFrame  # the ids of the changed and removed
    counts: dict[str, int]
    column_types: dict[str, list[str]]  # for each of the user's columns, the types that all its values have fitted
    harmless_rejects: Counter[str] | None = None  # with the empty sources, if no document is missing
    exports: set[str] | None = None  # as `read_exports` is to give them

    @property
    def retired_count(self) -> int:
        return self.counts[CHANGED] + self.counts["removed"]

    def any(self) -> bool:
        return self.counts[NEW] + self.retired_count > 0


def find_changes(
    indexed: DataFrame, base: Snapshot | None, request: Request, scratch: Location, attempt: Attempt
) -> Changes:
    counts = dict.fromkeys(("read", "rejected", "unchanged", *_KINDS, "removed"), 0)
    types = base.manifest["column_types"] if base else {}
    nothing = Changes(indexed.limit(0), 0, indexed.select("id").limit(0), counts, types)
    if not request.inputs:
        return nothing
    rows, values = _read_once(indexed.sparkSession, request.inputs, scratch / "input")
    try:
        totals = write_rejects(rows, attempt.log, request.inputs.max_reject_rate)
    except NoDocuments as error:
        if not base or request.prune or request.rescore:
            raise
        attempt.warn(str(error))
        return nothing

    differing = stored(_differing(rows, indexed), scratch / "differing")
    counts |= {row["change"]: row["count"] for row in differing.groupBy("change").count().collect()}
    counts |= {"read": totals["read"], "rejected": totals["rejected"]}
    counts["unchanged"] = totals["written"] - counts[NEW] - counts[CHANGED]
    exports = read_exports(Store(base.root)) if base else set()
    sources = survey(rows, request.inputs, exports)
    doubts = find_doubts(rows, sources, bool(counts["rejected"]))
    if base and request.prune and counts[MISSING]:
        if warning := objection(doubts, counts[MISSING], base, request.max_prune_rate):
            attempt.warn(warning)
        else:
            counts |= {"removed": counts[MISSING], MISSING: 0}
    if (left := counts[MISSING] + counts[UNREADABLE]) and base and request.reads_other_columns(base):
        raise SettingsError(
            f"The columns to read have changed, but {left:,} documents of the index cannot be read again. "
            "Give the whole collection, with --prune."
        )

    def ids(*kinds: str) -> DataFrame:
        return differing.where(F.col("change").isin(*kinds)).select("id")

    fresh, fresh_in = accepted(rows), scratch / ("fresh" if counts["unchanged"] else "input")
    if counts["unchanged"] == totals["written"]:
        fresh = fresh.limit(0)
    elif counts["unchanged"]:
        fresh = stored(fresh.join(ids(NEW, CHANGED), "id", "left_semi"), fresh_in)
    types = {
        name: [kind for kind in fitting_types(fresh, value) if kind in types.get(name, [kind])]
        for name, value in values.items()
    }
    retired = ids(CHANGED, MISSING) if counts["removed"] else ids(CHANGED)
    harmless, exports = (None, exports | sources.exports) if counts[MISSING] else (counted(doubts), sources.exports)
    return Changes(fresh, fresh_in.parquet_bytes(), retired, counts, types, harmless, exports)


def _read_once(spark: SparkSession, inputs: Inputs, scratch: Location) -> tuple[DataFrame, dict[str, Column]]:
    """Stores the input, so that it cannot change between the steps. The user's columns become JSON."""
    kept = KeptColumns(inputs.columns.kept, (None,) * len(inputs.columns.kept))
    values = {name: F.col(field.name) for name, field in zip(kept.names, kept.fields, strict=True)}
    documents = read_inputs(spark, inputs, spread=False, kept=kept).drop("keyphrases", "stemmed")
    hashed = documents.withColumn("columns", _json_object(values)).withColumn("content_hash", _content_hash())
    return reject_repeated_ids(stored(hashed, scratch)), values


def _differing(rows: DataFrame, indexed: DataFrame) -> DataFrame:
    """Returns `id` and `change` for each document that is not the same on both sides."""
    usable_hash = F.max(F.when(F.col("reason").isNull(), F.col("content_hash")))
    given = rows.where(F.col("id").isNotNull()).groupBy("id").agg(usable_hash.alias("now"), F.count("*").alias("times"))
    now, before = F.col("now"), F.col("content_hash")
    change = (
        F.when(before.isNull(), F.when(now.isNotNull(), NEW))
        .when(F.col("times").isNull(), MISSING)
        .when(now.isNull(), UNREADABLE)
        .when(now != before, CHANGED)
    )
    both = given.join(indexed.select("id", "content_hash"), "id", "full")
    return both.select("id", change.alias("change")).where(F.col("change").isNotNull())


def _json_object(values: dict[str, Column]) -> Column:
    members = (F.concat(F.lit(f"{json.dumps(name)}: "), values[name]) for name in sorted(values))
    return F.concat(F.lit("{"), F.concat_ws(", ", *members), F.lit("}"))  # a null leaves its member out


def _content_hash() -> Column:
    """Returns the hash that each row stores. Were it to change, every document would seem changed."""
    fields = [F.coalesce(F.col(name), F.lit("")) for name in ("title", "text", "columns")]
    return F.sha2(F.concat_ws(":", *(F.octet_length(field).cast("string") for field in fields), *fields), 256)
