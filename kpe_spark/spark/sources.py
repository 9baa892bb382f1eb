"""This module reads input files in Spark's tasks. A record that cannot be used is a row too, with a `reason`.

Spark only hands out the files, since its own readers drop records silently.
"""

import math
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.files import SPLIT_BYTES, InputFile
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.readers import read_documents
from kpe_spark.formats.records import DOCUMENT_SCHEMA
from kpe_spark.kernels.arrays import batches
from kpe_spark.spark.frames import map_batches
from kpe_spark.spark.kept_columns import NONE_KEPT, KeptColumns
from kpe_spark.spark.shipping import freeze_loaded
from kpe_spark.text.documents import Document

_FILE_COST = 16 << 10  # opening a file is about as much work as this many bytes
_ROW_COST = 256
_BATCH_BYTES = 4 << 20
_SMALLEST_TASK = 1 << 20

Result = TypeVar("Result")


class _Plan(NamedTuple):
    tasks: list[list[InputFile]]
    shuffled_into: int | None  # partitions, if the tasks that read cannot also do the work


def read_inputs(
    spark: SparkSession,
    inputs: Inputs,
    partitions: int | None = None,
    spread: bool = True,
    kept: KeptColumns = NONE_KEPT,
) -> DataFrame:
    """Returns rows of DOCUMENT_SCHEMA in `partitions` parts or, with `spread`, in enough to keep each core busy."""
    return _frame(spark, _plan(spark, inputs, partitions, spread), inputs.columns, kept)


def for_each_task(
    spark: SparkSession,
    inputs: Inputs,
    work: Callable[[Iterable[pa.RecordBatch]], Result],
    partitions: int | None,
    kept: KeptColumns,
) -> list[Result]:
    """Returns what `work` returns for each task's documents.

    Unless they need a shuffle, they never pass through the JVM.
    """
    plan, columns = _plan(spark, inputs, partitions, spread=True), inputs.columns

    def unshuffled(files: list[InputFile]) -> Result:
        result = work(_read(files, columns, kept))
        freeze_loaded()
        return result

    if not plan.shuffled_into:
        return spark.sparkContext.parallelize(plan.tasks, len(plan.tasks)).map(unshuffled).collect()

    def pickled(documents: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        yield pa.record_batch({"result": [pickle.dumps(work(documents))]})

    rows = _frame(spark, plan, columns, kept).mapInArrow(pickled, "result binary").collect()
    return [pickle.loads(row.result) for row in rows]


def task_count(spark: SparkSession, text_bytes: int) -> int:
    """Returns enough tasks to keep every core busy, with none too large or too small."""
    busy = min(4 * spark.sparkContext.defaultParallelism, math.ceil(text_bytes / _SMALLEST_TASK))
    return max(busy, math.ceil(text_bytes / SPLIT_BYTES), 1)


def as_batch(documents: Sequence[Document], kept: KeptColumns = NONE_KEPT) -> pa.RecordBatch:
    *columns, _ = map(list, zip(*documents, strict=True))
    return pa.record_batch([*columns, *kept.arrays(documents)], schema=pa.schema([*DOCUMENT_SCHEMA, *kept.fields]))


def _plan(spark: SparkSession, inputs: Inputs, partitions: int | None, spread: bool) -> _Plan:
    total = sum(file.text_bytes + _FILE_COST for file in inputs.files)
    wanted = task_count(spark, total)
    task_bytes = math.ceil(total / wanted)
    pieces = [piece for file in inputs.files for piece in _pieces(file, task_bytes)]
    tasks = [pieces[run] for run in batches((piece.text_bytes + _FILE_COST for piece in pieces), task_bytes)]
    # One gzip file, or one Parquet row group, is one task however large. Spread it before the heavy work.
    uneven = max(piece.text_bytes for piece in pieces) > 1.5 * task_bytes
    return _Plan(tasks, partitions or (wanted if spread and uneven else None))


def _pieces(file: InputFile, task_bytes: int) -> list[InputFile]:
    return file.format.pieces(file, task_bytes) if file.format and file.format.pieces else [file]


def _frame(spark: SparkSession, plan: _Plan, columns: Columns, kept: KeptColumns) -> DataFrame:
    tasks, count = spark.sparkContext.broadcast(plan.tasks), len(plan.tasks)

    def read(numbers: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        return _read((file for number in numbers["id"].to_pylist() for file in tasks.value[number]), columns, kept)

    rows = map_batches(spark.range(count, numPartitions=count), read, pa.schema([*DOCUMENT_SCHEMA, *kept.fields]))
    return rows.repartition(plan.shuffled_into) if plan.shuffled_into else rows


def _read(files: Iterable[InputFile], columns: Columns, kept: KeptColumns) -> Iterator[pa.RecordBatch]:
    documents, size = [], 0
    for document in (document for file in files for document in read_documents(file, columns)):
        documents.append(document)
        size += document.length + _ROW_COST
        if size >= _BATCH_BYTES:
            yield as_batch(documents, kept)
            documents, size = [], 0
    if documents:
        yield as_batch(documents, kept)
