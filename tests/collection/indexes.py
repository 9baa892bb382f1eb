"""Indexes written through Arrow, for testing their readers with no Spark."""

import json

import pyarrow as pa
import pyarrow.parquet as pq

from kpe_spark.collection.index.rows import RETIRED_SCHEMA, ROW_SCHEMA, current_rows
from kpe_spark.store.index import LAYER_PARTS, Store
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import new_manifest
from kpe_spark.text.analysis import phrase_keys
from scripts.shared_data import ENGLISH


def ids_in(snapshot):
    return sorted(id for rows in current_rows(snapshot, ["id"]) for id in rows["id"].to_pylist()) if snapshot else []


def publish(folder, documents, removed=(), columns=None):
    """A run that adds or changes `documents`, each an id with its phrases and their scores."""
    store = Store(Location.of(folder))
    store.create()
    base = store.current()
    before = set(ids_in(base))
    with store.new_run(base) as run:
        rows = [
            {"id": id, "title": f"On {id}", "text": "Text.", "warnings": [], "run": run.number}
            | {"keyphrases": _keyphrases(scores), "columns": json.dumps((columns or {}).get(id, {}))}
            for id, scores in documents.items()
        ]
        retired = [{"id": id, "run": run.number} for id in before & {*documents, *removed}]
        for part, table in (("documents", (rows, ROW_SCHEMA)), ("retired", (retired, RETIRED_SCHEMA))):
            (run.folder / part).make_folder()
            file = run.folder / part / "part-0.parquet"
            pq.write_table(pa.Table.from_pylist(*table), file.path, filesystem=file.filesystem)
        sizes = {part: (run.folder / part).parquet_bytes() for part in LAYER_PARTS}
        layers = [*(base.manifest["layers"] if base else []), {"name": run.name, "run": run.number, "bytes": sizes}]
        manifest = new_manifest(
            "index", {}, {"documents": len({*before, *documents} - {*removed})}, tokeniser=ENGLISH.tokens.version
        )
        run.publish(manifest | {"run": run.number, "layers": layers, "history": run.history(base)})
    return store.current()


def _keyphrases(scores):
    keyed = zip(scores.items(), phrase_keys(list(scores), ENGLISH), strict=True)
    return [{"phrase": phrase, "key": key, "score": score, "count": 1, "spans": []} for (phrase, score), key in keyed]
