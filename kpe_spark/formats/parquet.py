"""This module reads Parquet files, whole or a few row groups at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.files import READ_ERRORS, Format, InputFile, Stamp
from kpe_spark.formats.records import NOT_UTF8, Records, Unreadable
from kpe_spark.kernels.arrays import batches

_ROWS_AT_A_TIME = 256
_BUFFER_BYTES = 1 << 20  # with none, Arrow reads a row group's whole column at once
_NO_PYTHON_VALUE = (ValueError, OverflowError)  # of bytes that are no text, or a date past the year 9999


def row_group_ranges(file: InputFile, text_bytes: int) -> list[InputFile]:
    """Returns pieces with about that much text, where the row groups allow it."""
    if file.text_bytes <= text_bytes:
        return [file]
    try:
        with file.location.open() as stream:
            stamp, footer = Stamp.of(stream), pq.read_metadata(stream)
    except READ_ERRORS:
        return [file]  # its reader makes a reject of it
    sizes = [footer.row_group(group).total_byte_size for group in range(footer.num_row_groups)]
    total = max(sum(sizes), 1)
    return [
        replace(file, row_groups=range(run.start, run.stop), size=file.size * sum(sizes[run]) // total, stamp=stamp)
        for run in batches(sizes, total * text_bytes // file.text_bytes)
    ] or [file]


def parquet_rows(file: InputFile, columns: Columns) -> Records:
    """Yields a file's rows. The footer counts them, so each row that damage hides is a reject of its own."""
    with file.location.open() as stream:
        # An open file stays the same when another takes its name, but not when it is written over.
        stamp = file.stamp or (Stamp.of(stream) if file.location.is_local else None)
        if file.stamp:
            file.stamp.require(stream)
        path, kept = str(file.location), (file.part and file.part.kept_rows) or b""
        for number, record in _numbered_rows(_opened(stream), file, columns):
            byte, bit = divmod(number - 1, 8)
            if byte >= len(kept) or kept[byte] >> bit & 1:
                yield f"{path}, row {number}", record
        if stamp:
            stamp.require(stream)


def _opened(stream: pa.NativeFile) -> pq.ParquetFile:
    return pq.ParquetFile(
        stream,
        buffer_size=_BUFFER_BYTES,
        pre_buffer=False,
        page_checksum_verification=True,
        coerce_int96_timestamp_unit="us",  # nanoseconds hold only the years 1677 to 2262
    )


def _table_names(file: InputFile, stored: list[str]) -> dict[str, str]:
    """Returns the name that each stored column has now. A table may have renamed, dropped or added some since."""
    return dict(file.part.columns) if file.part else dict(zip(stored, stored, strict=True))


def _numbered_rows(
    parquet: pq.ParquetFile, file: InputFile, columns: Columns
) -> Iterator[tuple[int, dict[str, Any] | Unreadable]]:
    stored, footer = parquet.schema_arrow.names, parquet.metadata
    names = _table_names(file, stored)
    groups = file.row_groups or range(footer.num_row_groups)
    number = sum(footer.row_group(group).num_rows for group in range(groups.start))
    needed, nulls = [it for it in stored if it in names and columns.needs(names[it])], dict.fromkeys(names.values())
    for group in groups:
        last, fault = number + footer.row_group(group).num_rows, "its row group ends early"
        try:
            for rows in parquet.iter_batches(_ROWS_AT_A_TIME, [group], needed):
                renamed = rows.rename_columns([names[it] for it in rows.schema.names]) if file.part else rows
                for record in _as_records(renamed):
                    number += 1
                    yield number, record if isinstance(record, Unreadable) else nulls | record
        except READ_ERRORS as error:
            fault = " ".join(str(error).split())
        while number < last:
            number += 1
            yield number, Unreadable(f"the row cannot be read: {fault}")


def _as_records(rows: pa.RecordBatch) -> list[dict[str, Any] | Unreadable]:
    try:
        return list(rows.to_pylist())
    except _NO_PYTHON_VALUE:
        return [_as_record(rows.slice(index, 1)) for index in range(len(rows))]


def _as_record(row: pa.RecordBatch) -> dict[str, Any] | Unreadable:
    cells, fault = {}, None
    for name, [cell] in zip(row.schema.names, row.columns, strict=True):
        try:
            cells[name] = cell.as_py()
        except _NO_PYTHON_VALUE as error:
            fault = NOT_UTF8 if isinstance(error, UnicodeError) else f"the column '{name}' cannot be read: {error}"
    return Unreadable(fault, cells) if fault else cells


def _schema(file: InputFile) -> pa.Schema:
    with file.location.open() as stream:
        schema = _opened(stream).schema_arrow
    names = _table_names(file, schema.names)
    return pa.schema([field.with_name(names[field.name]) for field in schema if field.name in names])


PARQUET = Format(
    "Parquet",
    (".parquet",),
    parquet_rows,
    own_columns=True,
    schema=_schema,
    pieces=row_group_ranges,
    compresses_itself=True,
)
