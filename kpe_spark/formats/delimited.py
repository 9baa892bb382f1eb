"""This module reads CSV and TSV as people save them, with any usual delimiter, a title, blank rows or broken quotes."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.dialects import export_columns
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.headers import ROWS_SEARCHED, Header, Row, find_header
from kpe_spark.formats.lines import text_lines
from kpe_spark.formats.quoted_rows import NO_DELIMITER, QuotedRows
from kpe_spark.formats.records import NOT_DECODED, Records, Unreadable, is_unicode
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH

_DELIMITERS = ",;\t|"
_LONGEST_HEADER = 200_000


def delimited_rows(path: str, lines: Iterator[str], columns: Header, ragged: bool = False) -> Records:
    """Yields a table's records. `lines` keep their ends, and hold a surrogate for each byte that did not decode.

    Only in a `ragged` table may a row leave out its last cells.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_LENGTH + 1))
    head = list(islice(lines, ROWS_SEARCHED))
    if not head or "\0" in head[0]:  # UTF-16 has one in every other byte
        yield path, Unreadable(NOT_DECODED if head else "the file is empty")
        return
    header = find_header([row for place, line in enumerate(head) for row in _readings(place, line)], columns)
    if isinstance(header, Unreadable):
        yield path, header
        return
    place, names, delimiter = header
    widths = range(0 if ragged else header.width, len(names) + 1)
    rest = chain(head[place + 1 :], lines)
    for number, cells in QuotedRows(rest, delimiter if len(names) > 1 else NO_DELIMITER, widths, place + 2):
        source = f"{path}, line {number}"
        if isinstance(cells, Unreadable):
            yield source, cells
        elif not all(map(is_unicode, cells)):
            yield source, Unreadable(NOT_DECODED)
        elif not any(map(str.strip, cells)):
            continue
        elif len(cells) < widths.start or any(map(str.strip, cells[len(names) :])):
            cause = "a quote is missing" if len(cells) > len(names) else "it is cut, or a line break is not quoted"
            yield source, Unreadable(f"the row has {len(cells)} cells and the header {len(names)}; {cause}")
        elif [cell.strip().lstrip("\ufeff") for cell in cells] != names:
            yield source, dict.fromkeys(names) | dict(zip(names, cells, strict=False))


def _readings(place: int, line: str) -> Iterator[Row]:
    for delimiter in _DELIMITERS:
        try:
            cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error:
            cells = []
        yield Row(place, [cell.strip() for cell in cells], delimiter)


def _records(file: InputFile, columns: Columns) -> Records:
    return delimited_rows(str(file.location), text_lines(file), columns)


def _is_export(head: str) -> bool:
    first, *others = re.split(r"[\r\n]+", head.strip(), maxsplit=2)
    return any(
        len(header.names) > 2
        and export_columns(tuple(header.names))
        and all(header.delimiter in it for it in others[:1])
        for header in (_readings(0, first) if ", " not in first else ())  # which prose would have
    )


CSV = Format("CSV", (".csv", ".tsv"), _records, own_columns=True, has_header=True, recognises=_is_export)
