"""Input files as a DataFrame of documents. A record that cannot be used is a row too, with a `reason`."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from kpe_spark.arrays import batches
from kpe_spark.documents import is_text
from kpe_spark.formats.columns import ColumnError, Columns
from kpe_spark.formats.files import READ_ERRORS, SPLIT_BYTES, InputFile
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.readers import read_documents
from kpe_spark.formats.records import (
    DERIVED_ID_LENGTH,
    DOCUMENT_SCHEMA,
    NOT_UTF8,
    NULL_ID,
    NULL_TEXT,
    TOO_LONG,
    Document,
)
from kpe_spark.spark.frames import literal_uri, map_batches
from kpe_spark.spark.kept_columns import NONE_KEPT, KeptColumns
from kpe_spark.spark.versions import is_valid_utf8, make_valid_utf8
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH

_FILE_COST = 16 << 10  # opening a file is about as much work as this many bytes
_ROW_COST = 256
_BATCH_BYTES = 4 << 20
_SMALLEST_TASK = 1 << 20


class _Layout(NamedTuple):
    """The names and id type that some Parquet files share."""

    id: str | None
    id_type: pa.DataType
    title: str | None
    text: str


def read_inputs(
    spark: SparkSession,
    inputs: Inputs,
    partitions: int | None = None,
    spread: bool = True,
    kept: KeptColumns = NONE_KEPT,
) -> DataFrame:
    """Rows of DOCUMENT_SCHEMA in `partitions` parts or else, with `spread`, in enough to keep every core busy."""
    by_layout: dict[_Layout | None, list[InputFile]] = defaultdict(list)
    largest = 0  # of the pieces that no two tasks can share
    for file in inputs.files:
        footer = _parquet_footer(file, inputs.columns)
        layout = footer and _layout(footer.schema.to_arrow_schema(), inputs.columns)
        by_layout[layout].append(file)
        if footer and layout:
            groups = (footer.row_group(group).total_byte_size for group in range(footer.num_row_groups))
            largest = max([largest, *groups])

    total = sum(file.text_bytes + _FILE_COST for file in inputs.files)
    wanted = task_count(spark, total)
    task_bytes = math.ceil(total / wanted)

    tasks = _tasks(by_layout.pop(None, []), inputs.columns, task_bytes)
    frames = [_read_in_python(spark, tasks, inputs.columns, kept)] if tasks else []
    frames += [_read_parquet(spark, files, layout) for layout, files in by_layout.items() if layout]
    documents = reduce(DataFrame.unionByName, frames)

    # One gzip file, or one Parquet row group, is one task however large. Spread it before the heavy work.
    largest = max([largest, *(piece.text_bytes for task in tasks for piece in task)])
    if partitions or (spread and largest > 1.5 * task_bytes):
        return documents.repartition(partitions or wanted)
    return documents


def task_count(spark: SparkSession, text_bytes: int) -> int:
    """Enough to keep every core busy, with none too large or too small."""
    busy = min(4 * spark.sparkContext.defaultParallelism, math.ceil(text_bytes / _SMALLEST_TASK))
    return max(busy, math.ceil(text_bytes / SPLIT_BYTES), 1)


def _tasks(files: list[InputFile], columns: Columns, task_bytes: int) -> list[list[InputFile]]:
    by_line = ("jsonl", "text") if columns.by_line else ("jsonl",)
    pieces = [piece for file in files for piece in (file.line_ranges() if file.format in by_line else [file])]
    return [pieces[run] for run in batches((piece.text_bytes + _FILE_COST for piece in pieces), task_bytes)]


def _read_in_python(
    spark: SparkSession, tasks: list[list[InputFile]], columns: Columns, kept: KeptColumns
) -> DataFrame:
    """Spark only hands out the files: its own JSON and file readers drop records silently."""
    shared_tasks, schema = spark.sparkContext.broadcast(tasks), pa.schema([*DOCUMENT_SCHEMA, *kept.fields])

    def read(numbers: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        documents, size = [], 0
        for file in (file for number in numbers["id"].to_pylist() for file in shared_tasks.value[number]):
            for document in read_documents(file, columns):
                documents.append(document)
                size += document.length + _ROW_COST
                if size >= _BATCH_BYTES:
                    yield as_batch(documents, kept)
                    documents, size = [], 0
        if documents:
            yield as_batch(documents, kept)

    return map_batches(spark.range(len(tasks), numPartitions=len(tasks)), read, schema)


def as_batch(documents: Sequence[Document], kept: KeptColumns = NONE_KEPT) -> pa.RecordBatch:
    *columns, _ = map(list, zip(*documents, strict=True))
    return pa.record_batch([*columns, *kept.arrays(documents)], schema=pa.schema([*DOCUMENT_SCHEMA, *kept.fields]))


def _parquet_footer(file: InputFile, columns: Columns) -> pq.FileMetaData | None:
    """Of a file that Spark may read itself. None leaves it to Arrow, which can say what is wrong with each row."""
    skipped_by_spark = file.location.name.startswith(("_", ".")) or file.location.name.endswith("._COPYING_")
    only_text = columns.content == "documents" and not columns.kept
    if file.format != "parquet" or not only_text or skipped_by_spark or ":" in file.location.path:
        return None
    try:
        with file.location.open() as stream:
            return pq.read_metadata(stream)
    except READ_ERRORS:
        return None


def _layout(schema: pa.Schema, columns: Columns) -> _Layout | None:
    try:
        id, title, text, _ = columns.among(tuple(schema.names))
    except ColumnError:
        return None
    if text is None or len({name.lower() for name in schema.names}) < len(schema.names):
        return None

    def holds_strings(name: str) -> bool:
        return is_text(schema.field(name).type) and schema.field(name).type != pa.null()

    id_type = pa.string() if id is None or holds_strings(id) else schema.field(id).type
    usable_id = id_type == pa.string() or pa.types.is_signed_integer(id_type)
    usable = usable_id and holds_strings(text) and (title is None or holds_strings(title))
    return _Layout(id, id_type, title, text) if usable else None


def _read_parquet(spark: SparkSession, files: list[InputFile], layout: _Layout) -> DataFrame:
    types = {layout.text: pa.string(), layout.title or layout.text: pa.string()}
    types |= {layout.id: layout.id_type} if layout.id else {}
    rows = (
        spark.read.schema(from_arrow_schema(pa.schema(types)))
        .options(recursiveFileLookup=True, ignoreCorruptFiles=False, ignoreMissingFiles=False)
        .parquet(*(literal_uri(file.location) for file in files))
    )
    id, title, text = (
        F.col(f"`{name.replace('`', '``')}`").cast("string") if name else F.lit(None).cast("string")
        for name in (layout.id, layout.title, layout.text)
    )
    if not layout.id:  # as `derived_id`
        content = F.concat(F.coalesce(title, F.lit("")), F.lit("\n"), F.coalesce(text, F.lit("")))
        id = F.substring(F.sha2(content, 256), 1, DERIVED_ID_LENGTH)
    both = F.concat_ws("", title, text)
    valid = is_valid_utf8(id) & is_valid_utf8(F.concat_ws(" ", title, text))
    reason = (
        F.when(id.isNull() | (id == ""), NULL_ID)
        .when(~valid, NOT_UTF8)
        .when(text.isNull() & (both == ""), NULL_TEXT)
        .when((F.octet_length(both) > MAX_DOCUMENT_LENGTH) & (F.length(both) > MAX_DOCUMENT_LENGTH), TOO_LONG)
    )
    path = F.url_decode(F.replace(F.regexp_replace("_metadata.file_path", "^file:/+", "/"), F.lit("+"), F.lit("%2B")))
    checked = rows.select(
        F.concat(path, F.lit(", row "), F.col("_metadata.row_index") + 1).alias("source"),
        make_valid_utf8(id).alias("id"),
        title.alias("title"),
        text.alias("text"),
        reason.alias("reason"),
    )
    return checked.select(
        "source",
        "id",
        *(F.when(F.col("reason").isNull(), F.col(name)).alias(name) for name in ("title", "text")),
        F.lit(None).cast("array<array<string>>").alias("keyphrases"),
        F.lit(False).alias("stemmed"),
        "reason",
    )
