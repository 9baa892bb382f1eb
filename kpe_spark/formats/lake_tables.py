"""A Delta, Iceberg or Hudi folder holds deleted and replaced rows too. Only the table's log says which count."""

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from kpe_spark.errors import InputError
from kpe_spark.formats.files import InputFile, TablePart
from kpe_spark.formats.parquet import PARQUET
from kpe_spark.store.locations import Location

DELTA_LOG = "_delta_log"


def delta_tables(root: Location, names: Iterable[str]) -> list[Location]:
    """Returns the Delta tables in a folder, or the one of which it is a partition. Other kinds are refused."""
    paths = [posixpath.join(root.path, name) for name in names] + _marks_above(root)
    tables = dict.fromkeys(path.partition(f"/{DELTA_LOG}")[0] for path in paths if f"/{DELTA_LOG}/" in f"{path}/")
    for path in paths:
        folder, name = posixpath.split(path)
        is_iceberg = folder.endswith("/metadata") and name.endswith((".metadata.json", ".metadata.json.gz"))
        is_iceberg = is_iceberg and any(it.startswith(f"{folder}/") and it.endswith(".avro") for it in paths)
        table = posixpath.dirname(folder) if is_iceberg else path.partition("/.hoodie")[0]
        if (is_iceberg or "/.hoodie/" in f"{path}/") and table not in tables:  # Delta may keep such logs beside its own
            raise InputError(
                f"{root.at(table)} is {'an Iceberg' if is_iceberg else 'a Hudi'} table, whose files hold deleted rows "
                "too. Load it with Spark, and use the stage KeyphraseExtractor on the DataFrame."
            )
    return [root.at(table) for table in tables]


def _marks_above(root: Location) -> list[str]:
    """Returns the paths that mark the table above a partition. Iceberg keeps its partitions in data/."""
    top, marks = root, []
    while "=" in top.name:
        top = top.parent
    with suppress(OSError):  # a user may be allowed to list nothing above the input
        marks += [mark.path for mark in (top / DELTA_LOG, top / ".hoodie") if top != root and mark.exists()]
        if top.name == "data" and (metadata := top.parent / "metadata").is_folder():
            marks += [(metadata / name).path for name in metadata.names()]
    return marks


def delta_files(table: Location) -> list[InputFile]:
    """Returns the files of the table's latest version, named by their paths below it."""
    if not find_spec("deltalake"):
        raise InputError(f"{table} is a Delta table, which needs the extra delta: pip install 'kpe-spark[delta]'")
    from deltalake import DeltaTable
    from deltalake.exceptions import DeltaError

    try:
        return sorted(_files(table, DeltaTable(str(table))), key=lambda file: file.name)
    except (DeltaError, OSError) as error:
        raise InputError(f"Cannot read the Delta table {table}: {' '.join(str(error).split())}") from error


def _files(table: Location, delta: Any) -> Iterator[InputFile]:
    stored_as = {it.name: it.metadata.get("delta.columnMapping.physicalName", it.name) for it in delta.schema().fields}
    partitioned = delta.metadata().partition_columns
    columns = tuple((stored, name) for name, stored in stored_as.items() if name not in partitioned)
    kept_rows = _kept_rows(delta) if "deletionVectors" in (delta.protocol().reader_features or ()) else {}
    actions = pa.table(delta.get_add_actions(flatten=True))
    wanted = [name for name in actions.column_names if name in ("path", "size_bytes") or name.startswith("partition.")]
    for action in actions.select(wanted).to_pylist():
        path = unquote(action["path"])
        location = Location.of(path.replace("file:/", "/")) if ":/" in path else table / path
        cells = tuple(
            (it, action.get(f"partition.{it}", action.get(f"partition.{stored_as[it]}"))) for it in partitioned
        )
        part = TablePart(cells, columns, kept_rows.get(location.name))
        yield InputFile(location, path, action["size_bytes"], format=PARQUET, part=part)


def _kept_rows(delta: Any) -> dict[str, bytes]:
    """Returns the bits for each file with deleted rows. A file's name is unique in its table."""
    kept = {}
    for batch in pa.RecordBatchReader.from_stream(delta.deletion_vectors()):
        for path, mask in zip(batch["filepath"].to_pylist(), batch["selection_vector"], strict=True):
            deleted = ~mask.values.to_numpy(zero_copy_only=False)
            kept[unquote(posixpath.basename(path))] = (~np.packbits(deleted, bitorder="little")).tobytes()
    return kept
