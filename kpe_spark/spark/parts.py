"""The tasks of `extract` write their own files, which spares the JVM the results.

Each attempt of a task has files of its own, and only those that Spark reports as done are ever read.
"""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from kpe_spark.spark.frames import read_folders
from kpe_spark.spark.rejects import REJECT_SCHEMA, reject_repeated_ids, write_few_rejects, write_rejects
from kpe_spark.store.locations import Location

IDS_ON_THE_DRIVER = 2_000_000  # up to here, checking them there is quicker than starting Spark SQL

# A row for every document read. Those with a result say where it is.
_LEDGER = pa.schema([*REJECT_SCHEMA, ("part", pa.string()), ("row", pa.int64())])
_ROW_GROUP_BYTES = 32 << 20


class Part(NamedTuple):
    results: Location
    ledger: Location
    read: int
    written: int
    warned: int


def write_part(outcomes: Iterable[pa.RecordBatch], schema: pa.Schema, folder: Location) -> Part:
    """Writes one task's results. `outcomes` have the columns of `schema`, a `source` and a `reason`."""
    name, read, written, warned = uuid.uuid4().hex, 0, 0, 0
    files = folder / f"{name}.parquet", folder / f"{name}-ledger.parquet"
    with _writer(files[0], schema) as results, _writer(files[1], _LEDGER) as ledger:
        for rows in _row_groups(outcomes):
            rejected = rows["reason"].is_valid().to_numpy()
            found = rows.filter(~rejected) if rejected.any() else rows
            place = pa.repeat(files[0].name, len(rows)), pa.array(written + np.cumsum(~rejected) - 1, mask=rejected)
            ledger.write_table(pa.table([*rows.select(REJECT_SCHEMA.names).columns, *place], schema=_LEDGER))
            results.write_table(found.select(schema.names))
            read, written = read + len(rows), written + len(found)
            warned += int(np.count_nonzero(pc.list_value_length(found["warnings"]).to_numpy()))
    return Part(*files, read, written, warned)


def settle_rejects(
    spark: SparkSession, parts: Sequence[Part], folder: Location, max_rate: float
) -> tuple[dict[str, int], DataFrame | None]:
    """Writes the rejects. Gives the counts, and the places of any results that are void because their ids repeat."""
    if sum(part.read for part in parts) <= IDS_ON_THE_DRIVER:
        # With a partitioning, a folder such as source=arxiv above the output would be taken for a column.
        read = partial(
            pq.read_table, [part.ledger.path for part in parts], filesystem=folder.filesystem, partitioning=None
        )
        rows = read(columns=["id", "reason"])
        ids = rows["id"].filter(rows["reason"].is_null()).cast(pa.large_string())
        if pc.count_distinct(ids).as_py() == len(ids):
            rejects = read(filters=pc.field("reason").is_valid())
            return write_few_rejects(rejects, len(rows), folder, max_rate), None
    ledger = reject_repeated_ids(read_folders(spark, [part.ledger for part in parts], _LEDGER))
    counts = write_rejects(ledger, folder, max_rate)
    repeats = ledger.where(F.col("reason").isNotNull() & F.col("row").isNotNull()).select("part", "row")
    return counts, None if counts["written"] == sum(part.written for part in parts) else repeats


def read_results(spark: SparkSession, parts: Sequence[Part], schema: pa.Schema, void: DataFrame | None) -> DataFrame:
    rows = read_folders(spark, [part.results for part in parts if part.written], schema)
    if void is None:
        return rows
    placed = rows.withColumns({"part": F.col("_metadata.file_name"), "row": F.col("_metadata.row_index")})
    return placed.join(void, ["part", "row"], "left_anti").select(schema.names)


def move_results(parts: Sequence[Part], folder: Location) -> tuple[int, int]:
    """Moves the tasks' files, and returns the number of their rows and of those with a warning."""
    rows = 0
    for number, part in enumerate(part for part in parts if part.written):
        part.results.move_to(moved := folder / f"part-{number:05}.parquet")
        with moved.open() as file:
            rows += pq.read_metadata(file).num_rows
    return rows, sum(part.warned for part in parts)


def _writer(file: Location, schema: pa.Schema) -> pq.ParquetWriter:
    return pq.ParquetWriter(file.path, schema, filesystem=file.filesystem)


def _row_groups(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    waiting, size = [], 0
    for batch in batches:
        waiting.append(batch)
        size += batch.nbytes
        if size >= _ROW_GROUP_BYTES:
            yield pa.Table.from_batches(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.Table.from_batches(waiting)
