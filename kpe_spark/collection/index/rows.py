"""This module defines the rows of an index, and reads the current ones through Arrow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kpe_spark.errors import InputError
from kpe_spark.results import RESULT_SCHEMA
from kpe_spark.store.index import DOCUMENTS, RETIRED, Snapshot
from kpe_spark.store.locations import Location

# `columns` is a JSON object of the user's own, so that every layer has one schema whatever their types prove to be.
CONTENT = tuple(pa.field(name, pa.string()) for name in ("title", "text", "columns", "content_hash"))
PROVENANCE = (pa.field("run", pa.int64()), pa.field("model", pa.string()), pa.field("statistics", pa.string()))
ROW_SCHEMA = pa.schema([*RESULT_SCHEMA, *CONTENT, *PROVENANCE])
RETIRED_SCHEMA = pa.schema([("id", pa.string()), ("run", pa.int64())])


def current_rows(
    snapshot: Snapshot, columns: Sequence[str], after_run: int = 0, batch_size: int = 16_384
) -> Iterator[pa.RecordBatch]:
    """Yields the rows made since `after_run`. A column may be a path, such as `keyphrases.list.element.key`."""
    layers = zip(snapshot.manifest["layers"], snapshot.folders(DOCUMENTS), snapshot.folders(RETIRED), strict=True)
    retired_later: list[pa.Array] = []
    for place, (layer, documents, retired) in reversed(list(enumerate(layers))):
        if layer["run"] <= after_run:
            return
        for entry in documents.parquet_files():
            with _opened(documents.at(entry.path)) as file:
                keys = file.read(["id", "run"])
                is_retired = pc.is_in(keys["id"], pa.chunked_array(retired_later, pa.string()))
                wanted = pc.and_not(pc.greater(keys["run"], after_run), is_retired).combine_chunks()
                for rows in file.iter_batches(batch_size, columns=columns) if wanted.true_count else ():
                    yield rows.filter(wanted[: len(rows)])
                    wanted = wanted[len(rows) :]
        if place:
            retired_later += [chunk for table in _tables(retired) for chunk in table["id"].chunks]


def deleted_ids(snapshot: Snapshot, after_run: int) -> list[str]:
    """Returns the ids of documents that were in the index at some time since `after_run`, and are not now."""
    retired = [table for folder in snapshot.folders(RETIRED) for table in _tables(folder)]
    recent = (table.filter(pc.greater(table["run"], after_run))["id"] for table in retired)
    gone = {id for ids in recent for id in ids.to_pylist()}
    for rows in current_rows(snapshot, ["id"], after_run) if gone else ():
        gone.difference_update(rows["id"].to_pylist())
    return sorted(gone)


def _tables(folder: Location) -> Iterator[pa.Table]:
    for entry in folder.parquet_files():
        with _opened(folder.at(entry.path)) as file:
            yield file.read()


@contextmanager
def _opened(file: Location) -> Iterator[pq.ParquetFile]:
    try:
        with file.open() as stream:
            yield pq.ParquetFile(stream)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"The index is damaged, or its run was removed. Cannot read {file}: {error}") from error
