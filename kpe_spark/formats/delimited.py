"""This module reads CSV and TSV as people save them, with any usual delimiter, a title, blank rows or broken quotes."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, Protocol

from kpe_spark.formats.columns import AmbiguousColumns, ColumnError, Columns
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.lines import text_lines
from kpe_spark.formats.records import NOT_DECODED, Records, Unreadable, is_unicode
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # for a table of one column, whose commas may be unquoted
_LINES_SEARCHED = 30


class Header(Protocol):
    def known(self, name: str) -> bool:
        """Tells whether a column of this name could be one that is read."""

    def among(self, names: tuple[str, ...]) -> Iterable[str | None]:
        """Returns the columns that are read. Raises ColumnError where one is lacking."""


class _Line(NamedTuple):
    place: int
    delimiter: str
    names: list[str]
    known: int


def delimited_rows(path: str, lines: Iterator[str], columns: Header) -> Records:
    """Yields a table's records. `lines` keep their ends, and hold a surrogate for each byte that did not decode."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_LENGTH + 1))
    head = list(islice(lines, _LINES_SEARCHED))
    found = _find_header(head, columns)
    if isinstance(found, Unreadable):
        yield path, found
        return
    place, delimiter, names = found
    for number, cells in _rows(deque(head[place + 1 :]), lines, delimiter, len(names), place + 2):
        source = f"{path}, line {number}"
        if isinstance(cells, Unreadable):
            yield source, cells
        elif not all(map(is_unicode, cells)):
            yield source, Unreadable(NOT_DECODED)
        elif any(map(str.strip, cells[len(names) :])):
            yield source, Unreadable(f"the row has {len(cells)} cells and the header {len(names)}; a quote is missing")
        elif any(map(str.strip, cells)) and [cell.strip().lstrip("\ufeff") for cell in cells] != names:
            yield source, dict.fromkeys(names) | dict(zip(names, cells, strict=False))


def _find_header(head: list[str], columns: Header) -> tuple[int, str, list[str]] | Unreadable:
    """Returns the first line, and the delimiter, that give the most known columns."""
    if not head or "\0" in head[0]:  # UTF-16 has one in every other byte
        return Unreadable(NOT_DECODED if head else "the file is empty")
    lines = [
        _Line(place, delimiter, names, sum(map(columns.known, names)))
        for place, line in enumerate(head)
        for delimiter in _DELIMITERS
        for names in [[name.strip() for name in _cells(line, delimiter)]]
    ]
    header = min(lines, key=lambda line: (-line.known, line.place, -len(line.names)))
    if header.known < 2:  # a cell of data may well say "Article", so a full row above it comes first
        alike = (line for line in lines if line.delimiter == header.delimiter and line.place < header.place)
        header = next((line for line in alike if len(line.names) == len(header.names) > 1 and all(line.names)), header)
    place, delimiter, names, _ = header
    try:
        used = [name for name in columns.among(tuple(dict.fromkeys(names))) if name]
    except AmbiguousColumns:
        used = []  # the rows will say so
    except ColumnError as error:
        return Unreadable(str(error) if is_unicode(head[place]) else NOT_DECODED)
    delimiter = delimiter if len(names) > 1 else _NO_DELIMITER
    if twice := [name for name in used if names.count(name) > 1]:
        return Unreadable(f"two columns are named {twice[0]!r}")
    return place, delimiter, names


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _rows(
    pending: deque[str], lines: Iterator[str], delimiter: str, width: int, number: int
) -> Iterator[tuple[int, list[str] | Unreadable]]:
    """Yields each row with the number of its first line.

    A broken quote costs one line; those it swallowed are read again.
    """
    taken: list[str] = []

    def next_line() -> str:
        taken.append(pending.popleft() if pending else next(lines))
        return taken[-1]

    reader = csv.reader(iter(next_line, None), delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        taken.clear()
        row: list[str] | Unreadable
        try:
            row = next(reader)
            if delimiter == "\t" and len(taken) > 1 and all(line.count("\t") == width - 1 for line in taken):
                raise csv.Error("whole rows stand between two quotes")
        except StopIteration:
            return
        except csv.Error as error:
            pending.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = csv.reader(iter(next_line, None), reader.dialect)
            # Most programs that write tabs quote nothing.
            plain = delimiter in ("\t", _NO_DELIMITER)
            row = taken[0].rstrip("\r\n").split(delimiter) if plain else Unreadable(f"a quote is out of place: {error}")
        yield number, row
        number += len(taken)


def _records(file: InputFile, columns: Columns) -> Records:
    return delimited_rows(str(file.location), text_lines(file), columns)


CSV = Format("CSV", (".csv", ".tsv"), _records, own_columns=True, has_header=True)
