"""This module reads JSON Lines, and JSON files that hold an array of records or one record."""

import json
from contextlib import suppress
from typing import Any

from kpe_spark.formats.columns import ColumnError, Columns, plain_name
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.lines import line_ranges, numbered_lines
from kpe_spark.formats.records import Records, Unreadable

MAX_JSON_BYTES = 256 << 20  # an array is parsed whole


def json_lines(file: InputFile, _: Columns) -> Records:
    for source, line in numbered_lines(file):
        record = _parse(line, "JSON Lines") if isinstance(line, str) else line
        is_record = isinstance(record, dict | Unreadable)
        yield source, record if is_record else Unreadable("not valid JSON Lines: the line is not an object")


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
    whole = _unwrapped(whole, columns) if isinstance(whole, dict) else whole
    if isinstance(whole, Unreadable):
        yield from json_lines(file, columns) if may_be_lines else [(path, whole)]
    elif isinstance(whole, list):
        for number, item in enumerate(whole, 1):
            yield f"{path}, item {number}", item if isinstance(item, dict) else Unreadable("the item is not an object")
    else:
        yield path, whole if isinstance(whole, dict) else Unreadable("the JSON is neither an array nor an object")


def _unwrapped(record: dict[str, Any], columns: Columns) -> Any:
    """Returns the array in {"count": 2, "documents": [...]}, unless the object plainly is a document."""

    def holds_documents(value: Any) -> bool:
        with suppress(ColumnError):
            first = value[0] if isinstance(value, list) and value else None
            return isinstance(first, dict) and bool(columns.among(tuple(first)))
        return False

    arrays = [value for value in record.values() if holds_documents(value)]
    is_document = any(plain_name(name) in ("id", plain_name(columns.text or "text")) for name in record)
    return arrays[0] if len(arrays) == 1 and not is_document else record


def _parse(text: str, kind: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        return Unreadable(f"not valid {kind}: {error if kind == 'JSON' else error.msg}")
    except (ValueError, RecursionError) as error:
        return Unreadable(f"not valid {kind}: {error}")


JSON_LINES = Format("JSON Lines", (".jsonl", ".ndjson"), json_lines, own_columns=True, pieces=line_ranges)
JSON = Format("JSON", (".json",), json_records, own_columns=True)
