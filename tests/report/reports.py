"""Output folders written with no Spark, and their reports."""

import pyarrow as pa
import pyarrow.parquet as pq

from kpe_spark import Extractor
from kpe_spark.results import RESULT_SCHEMA
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import new_manifest, write_manifest
from scripts.shared_data import ENGLISH, as_table


def write_run(folder, rows, rejects=()):
    (folder / "_rejects").mkdir(parents=True)
    pq.write_table(pa.Table.from_pylist(rows, RESULT_SCHEMA), folder / "part-0.parquet")
    if rejects:
        pq.write_table(pa.Table.from_pylist(rejects), folder / "_rejects" / "part-0.parquet")
    counts = {"read": len(rows) + len(rejects), "written": len(rows), "rejected": len(rejects)}
    counts["warned"] = sum(bool(row["warnings"]) for row in rows)
    write_manifest(
        Location.of(folder),
        new_manifest("keyphrases", {"method": "ranker", "top_k": 10}, counts, tokeniser=ENGLISH.tokens.version),
    )
    return folder


def extracted(documents, **settings):
    return Extractor(**settings).extract_batch(as_table(documents)).to_pylist()


def made_up(id, *phrases, warnings=()):
    found = [{"phrase": phrase, "key": phrase.lower(), "score": 0.5, "count": 0, "spans": []} for phrase in phrases]
    return {"id": str(id), "keyphrases": found, "warnings": list(warnings)}
