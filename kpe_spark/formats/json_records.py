"""This module reads JSON Lines, and JSON files that hold an array of records or one record."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kpe_spark.formats.columns import AmbiguousColumns, ColumnError, Columns
from kpe_spark.formats.dialects import plain_name
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.lines import line_ranges, numbered_lines
from kpe_spark.formats.records import Records, Unreadable

MAX_JSON_BYTES = 256 << 20  # an array is parsed whole
_COLLECTIONS = "documents docs items results records rows data entries hits articles papers works posts".split()
_ITEMS_SEARCHED, _DEEPEST = 20, 3


def json_lines(file: InputFile, _: Columns) -> Records:
    for source, line in numbered_lines(file):
        record = _line_record(line) if isinstance(line, str) else line
        if isinstance(record, Unreadable) and isinstance(line, str) and "}\r{" in line:  # its lines end in CR alone
            parts = enumerate(filter(str.strip, line.split("\r")), 1)
            yield from ((f"{source}, item {number}", _line_record(part)) for number, part in parts)
        else:
            yield source, record


def _line_record(line: str) -> dict[str, Any] | Unreadable:
    record = _parse(line, "JSON Lines")
    is_record = isinstance(record, dict | Unreadable)
    return record if is_record else Unreadable("not valid JSON Lines: the line is not an object")


def json_records(file: InputFile, columns: Columns) -> Records:
    """Yields the records of a .json file. Spark and others give JSON Lines that name too."""
    with file.open_as_utf8() as stream:
        content = stream.read(MAX_JSON_BYTES + 1)
    path, opening = str(file.location), content[:4096].removeprefix(b"\xef\xbb\xbf").lstrip()
    may_be_lines = not opening or (opening[:1] == b"{" and opening.partition(b"\n")[0].strip() != b"{")
    if len(content) > MAX_JSON_BYTES:
        whole = Unreadable(f"a JSON array may have {MAX_JSON_BYTES >> 20} MiB; save this one as JSON Lines")
    else:
        whole = _parse(content.decode("utf-8-sig", "surrogateescape" if may_be_lines else "strict"), "JSON")
    if isinstance(whole, Unreadable) and may_be_lines:
        yield from json_lines(file, columns)
        return
    whole = _unwrapped(whole, columns) if isinstance(whole, dict) else whole
    if isinstance(whole, Unreadable):
        yield path, whole
    elif isinstance(whole, list):
        for number, item in enumerate(whole, 1):
            yield f"{path}, item {number}", item if isinstance(item, dict) else Unreadable("the item is not an object")
    else:
        yield path, whole if isinstance(whole, dict) else Unreadable("the JSON is neither an array nor an object")


def _unwrapped(record: dict[str, Any], columns: Columns) -> Any:
    """Returns the array in {"count": 2, "documents": [...]}, unless the object plainly is a document."""
    names = {plain_name(name) for name in record}
    if plain_name(columns.text or "text") in names:
        return record
    text = _text_column(record, columns)
    arrays = dict(_arrays(record, columns, ()))
    if text:  # a ticket with its comments, or a paper with its references, is one document
        arrays = {
            path: items
            for path, items in arrays.items()
            if plain_name(path[-1]) in _COLLECTIONS
            or ("id" not in names and len(path) == 1 and _text_column(items[0], columns))
        }
    if text and plain_name(text) != "description":  # which a wrapper may well have
        arrays = {path: array for path, array in arrays.items() if len(path) == 1 and len(arrays) == 1}
    if len(arrays) > 1:
        listed = [".".join(path) for path in arrays][:20]
        return Unreadable(f"the documents could be in any of the arrays {listed}; save the right one as its own file")
    return next(iter(arrays.values()), record)


def _text_column(item: Any, columns: Columns) -> str | None:
    with suppress(ColumnError):
        return columns.among(tuple(item)).text if isinstance(item, dict) else None
    return None


def _arrays(
    record: dict[str, Any], columns: Columns, above: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    """Yields the arrays of documents in an object or, if it has none, in the objects that it holds."""

    def is_document(item: Any) -> bool:
        try:
            return isinstance(item, dict) and bool(columns.among(tuple(item)))
        except ColumnError as error:
            return isinstance(error, AmbiguousColumns)

    lists = {(*above, name): value for name, value in record.items() if isinstance(value, list)}
    found = [(path, items) for path, items in lists.items() if any(map(is_document, items[:_ITEMS_SEARCHED]))]
    yield from found
    for name, value in record.items() if not found and len(above) < _DEEPEST else ():
        if isinstance(value, dict):
            yield from _arrays(value, columns, (*above, name))


def _parse(text: str, kind: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        return Unreadable(f"not valid {kind}: {error if kind == 'JSON' else error.msg}")
    except (ValueError, RecursionError) as error:
        return Unreadable(f"not valid {kind}: {error}")


JSON_LINES = Format("JSON Lines", (".jsonl", ".ndjson"), json_lines, own_columns=True, pieces=line_ranges)
JSON = Format("JSON", (".json",), json_records, own_columns=True)
