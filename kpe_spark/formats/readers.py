"""A reader for each format. Each gives every record of a file, or says why it cannot."""

import json
from collections.abc import Collection, Iterator
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from kpe_spark.formats.files import FORMATS, READ_ERRORS, InputFile
from kpe_spark.formats.records import LABELS_COLUMN, NOT_UTF8, TOO_LONG, Columns, Document, Unreadable, to_document
from kpe_spark.formats.wikipedia import EXTRACTED, extracted_pages
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH

_MOST_BYTES = 6 * MAX_DOCUMENT_LENGTH  # JSON spells a character in up to six
_PARQUET_ROWS = 256

Records: TypeAlias = Iterator[tuple[str, dict[str, Any] | Unreadable]]  # each with its source


def read_documents(file: InputFile, columns: Columns) -> Iterator[Document]:
    if file.format == "text" and not columns.by_line:
        yield _text_file(file, columns)
        return
    if file.format == EXTRACTED:  # its columns have no other names
        columns = Columns()
    wanted = (columns.id, columns.title_or_default, columns.text, LABELS_COLUMN, "stemmed")
    for source, record in read_records(file, wanted, line_column=columns.title_or_default):
        yield to_document(source, record, columns)


def read_records(file: InputFile, wanted: Collection[str], line_column: str = "text") -> Records:
    """Columns not `wanted` may be null. Plain text gives a record for each line, in `line_column`."""
    source = None
    try:
        if file.format == "parquet":
            records = _parquet_rows(file, wanted)
        elif file.format == "jsonl":
            records = ((at, _parse_json(line) if isinstance(line, str) else line) for at, line in _lines(file))
        elif file.format == "text":
            records = ((at, {line_column: line} if isinstance(line, str) else line) for at, line in _lines(file))
        elif file.format == EXTRACTED:
            records = extracted_pages(_lines(file))
        else:
            records = iter([(str(file.location), Unreadable(f"not of a type that kpe reads: {', '.join(FORMATS)}"))])
        for source, record in records:
            yield source, record
    except READ_ERRORS as error:
        what = "the rest of the file" if source else "the file"
        yield f"after {source}" if source else str(file.location), Unreadable(f"{what} cannot be read: {error}")


def _text_file(file: InputFile, columns: Columns) -> Document:
    source = str(file.location)
    try:
        with file.open() as stream:
            text = _decode(stream.read(_MOST_BYTES + 1))
    except READ_ERRORS as error:
        text = Unreadable(f"the file cannot be read: {error}")
    if isinstance(text, Unreadable):
        return Document(source, file.name, reason=text.reason)
    return to_document(source, {"id": file.name, "text": text}, Columns(content=columns.content))


def _decode(content: bytes) -> str | Unreadable:
    try:
        return content.decode("utf-8-sig") if len(content) <= _MOST_BYTES else Unreadable(TOO_LONG)
    except UnicodeDecodeError:
        return Unreadable(NOT_UTF8)


def _lines(file: InputFile) -> Iterator[tuple[str, str | Unreadable]]:
    """The lines that are not blank. Only a range from the start of the file knows their numbers."""
    path = str(file.location)
    with file.open() as stream:

        def next_line() -> tuple[bytes, int]:
            line = rest = stream.readline(_MOST_BYTES + 1)
            size = len(line)
            while rest and not rest.endswith(b"\n"):
                rest = stream.readline(1 << 20)
                size += len(rest)
            return line, size

        position = number = 0
        if file.start:  # the line that holds the byte before this range belongs to the last one
            position = stream.seek(file.start - 1) + next_line()[1]
        while file.end is None or position < file.end:
            line, size = next_line()
            if not size:
                return
            number += 1
            text = _decode(line)
            if isinstance(text, Unreadable) or (text and not text.isspace()):
                yield f"{path}, byte {position}" if file.start else f"{path}, line {number}", text
            position += size


def _parse_json(line: str) -> dict[str, Any] | Unreadable:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        return Unreadable(f"not valid JSON Lines: {getattr(error, 'msg', error)}")
    return record if isinstance(record, dict) else Unreadable("not valid JSON Lines: the line is not an object")


def _parquet_rows(file: InputFile, wanted: Collection[str]) -> Records:
    with file.location.open() as stream:
        parquet = pq.ParquetFile(stream)
        names = parquet.schema_arrow.names
        lower_case = {name.lower() for name in wanted}
        number = 0
        for rows in parquet.iter_batches(_PARQUET_ROWS, columns=[n for n in names if n.lower() in lower_case]):
            for record in _as_records(rows):
                number += 1
                whole = record if isinstance(record, Unreadable) else dict.fromkeys(names) | record
                yield f"{file.location}, row {number}", whole


def _as_records(rows: pa.RecordBatch) -> list[dict[str, Any] | Unreadable]:
    try:
        return list(rows.to_pylist())
    except UnicodeDecodeError:
        if len(rows) == 1:
            return [Unreadable(NOT_UTF8)]
        return [record for index in range(len(rows)) for record in _as_records(rows.slice(index, 1))]
