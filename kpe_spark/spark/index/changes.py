"""What the input adds to an index, changes in it and no longer has. No text is tokenised to find out."""

import json
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.readers import UNKNOWN_TYPE
from kpe_spark.index.settings import Request
from kpe_spark.index.store import Snapshot
from kpe_spark.index.summary import Attempt
from kpe_spark.spark.frames import stored
from kpe_spark.spark.kept_columns import KeptColumns, fitting_types
from kpe_spark.spark.rejects import PLACE_IN_FILE, accepted, reject_repeated_ids, write_rejects
from kpe_spark.spark.sources import read_inputs
from kpe_spark.storage import Location

NEW, CHANGED, MISSING, UNREADABLE = _KINDS = ("new", "changed", "missing", "unreadable")


@dataclass(frozen=True)
class Changes:
    fresh: DataFrame  # the new and changed documents
    fresh_bytes: int  # as stored
    retired: DataFrame  # the ids of the changed and removed
    counts: dict[str, int]
    column_types: dict[str, list[str]]  # for each of the user's columns, the types that all its values have fitted
    unidentified: int  # broken records with no id, when the input last had every document of the index

    @property
    def retired_count(self) -> int:
        return self.counts[CHANGED] + self.counts["removed"]

    def any(self) -> bool:
        return self.counts[NEW] + self.retired_count > 0


def find_changes(
    indexed: DataFrame, base: Snapshot | None, request: Request, scratch: Location, attempt: Attempt
) -> Changes:
    counts = dict.fromkeys(("read", "rejected", "unchanged", *_KINDS, "removed"), 0)
    types, unidentified = (base.manifest["column_types"], base.manifest["unidentified"]) if base else ({}, 0)
    if not request.inputs:
        return Changes(indexed.limit(0), 0, indexed.select("id").limit(0), counts, types, unidentified)

    rows, values = _read_once(indexed.sparkSession, request.inputs, scratch / "input")
    totals = write_rejects(rows, attempt.log, request.inputs.max_reject_rate)
    differing = stored(_differing(rows, indexed), scratch / "differing")
    counts |= {row["change"]: row["count"] for row in differing.groupBy("change").count().collect()}
    counts |= {"read": totals["read"], "rejected": totals["rejected"]}
    counts["unchanged"] = totals["written"] - counts[NEW] - counts[CHANGED]

    # A document that seems to be gone may be among the rejects that have no id.
    records, files, example = _unidentified(rows) if counts["rejected"] else (0, 0, None)
    if request.prune and counts[MISSING] and (files or records > unidentified):
        attempt.warn(
            f"--prune removed nothing: the {counts[MISSING]:,} documents that are missing may be in what cannot be "
            f"read, such as {example}. Mend or remove that."
        )
    elif request.prune:
        counts |= {"removed": counts[MISSING], MISSING: 0}

    def ids(*kinds: str) -> DataFrame:
        return differing.where(F.col("change").isin(*kinds)).select("id")

    fresh, fresh_in = accepted(rows), scratch / "input"
    if counts["unchanged"] == totals["written"]:
        fresh, fresh_in = fresh.limit(0), scratch / "fresh"
    elif counts["unchanged"]:
        fresh, fresh_in = stored(fresh.join(ids(NEW, CHANGED), "id", "left_semi"), scratch / "fresh"), scratch / "fresh"
    types = {
        name: [kind for kind in fitting_types(fresh, value) if kind in types.get(name, [kind])]
        for name, value in values.items()
    }
    retired = ids(CHANGED, MISSING) if counts["removed"] else ids(CHANGED)
    return Changes(
        fresh, fresh_in.parquet_bytes(), retired, counts, types, unidentified if counts[MISSING] else records
    )


def _read_once(spark: SparkSession, inputs: Inputs, scratch: Location) -> tuple[DataFrame, dict[str, Column]]:
    """The input, stored so that it cannot change between the steps; and the user's columns, as JSON."""
    kept = KeptColumns(inputs.columns.kept, (None,) * len(inputs.columns.kept))
    values = {name: F.col(field.name) for name, field in zip(kept.names, kept.fields, strict=True)}
    documents = read_inputs(spark, inputs, spread=False, kept=kept).drop("keyphrases", "stemmed")
    hashed = documents.withColumn("columns", _json_object(values)).withColumn("content_hash", _content_hash())
    return reject_repeated_ids(stored(hashed, scratch)), values


def _differing(rows: DataFrame, indexed: DataFrame) -> DataFrame:
    """`id` and `change`, for each document that is not the same on both sides."""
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


def _unidentified(rows: DataFrame) -> tuple[int, int, str | None]:
    """Of the rejects with no id: the single records, the files not read to their ends, and the place of one."""
    rejects = rows.where(F.col("id").isNull() & (F.col("reason") != UNKNOWN_TYPE))
    is_record = F.col("source").rlike(f"{PLACE_IN_FILE}$") & ~F.col("source").startswith("after ")
    example = F.min_by("source", F.struct(is_record, "source"))
    [[records, files, source]] = rejects.select(F.count_if(is_record), F.count_if(~is_record), example).collect()
    return records, files, source


def _json_object(values: dict[str, Column]) -> Column:
    members = (F.concat(F.lit(f"{json.dumps(name)}: "), values[name]) for name in sorted(values))
    return F.concat(F.lit("{"), F.concat_ws(", ", *members), F.lit("}"))  # a null leaves its member out


def _content_hash() -> Column:
    """Stored with each row: were this to change, every document would seem changed."""
    fields = [F.coalesce(F.col(name), F.lit("")) for name in ("title", "text", "columns")]
    return F.sha2(F.concat_ws(":", *(F.octet_length(field).cast("string") for field in fields), *fields), 256)
