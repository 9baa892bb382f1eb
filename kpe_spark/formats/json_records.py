"""JSON Lines, and JSON files that hold an array of records or one record."""

import json
from typing import Any

from kpe_spark.formats.files import InputFile
from kpe_spark.formats.lines import numbered_lines
from kpe_spark.formats.records import Records, Unreadable

MAX_JSON_BYTES = 256 << 20  # an array is parsed whole


def json_lines(file: InputFile) -> Records:
    for source, line in numbered_lines(file):
        record = _parse(line, "JSON Lines") if isinstance(line, str) else line
        is_record = isinstance(record, dict | Unreadable)
        yield source, record if is_record else Unreadable("not valid JSON Lines: the line is not an object")


def json_records(file: InputFile) -> Records:
    """Spark and others give JSON Lines the name .json too."""
    with file.open_as_utf8() as stream:
        content = stream.read(MAX_JSON_BYTES + 1)
    path, opening = str(file.location), content[:4096].removeprefix(b"\xef\xbb\xbf").lstrip()
    may_be_lines = not opening or (opening[:1] == b"{" and opening.partition(b"\n")[0].strip() != b"{")
    if len(content) > MAX_JSON_BYTES:
        whole = Unreadable(f"a JSON array may have {MAX_JSON_BYTES >> 20} MiB; save this one as JSON Lines")
    else:
        whole = _parse(content.decode("utf-8-sig", "surrogateescape" if may_be_lines else "strict"), "JSON")
    if isinstance(whole, Unreadable):
        yield from json_lines(file) if may_be_lines else [(path, whole)]
    elif isinstance(whole, list):
        for number, item in enumerate(whole, 1):
            yield f"{path}, item {number}", item if isinstance(item, dict) else Unreadable("the item is not an object")
    else:
        yield path, whole if isinstance(whole, dict) else Unreadable("the JSON is neither an array nor an object")


def _parse(text: str, kind: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        return Unreadable(f"not valid {kind}: {error if kind == 'JSON' else error.msg}")
    except (ValueError, RecursionError) as error:
        return Unreadable(f"not valid {kind}: {error}")
