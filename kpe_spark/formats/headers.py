"""This module finds a table's header among its first rows, which may hold a title or notes."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from kpe_spark.formats.columns import AmbiguousColumns, ColumnError
from kpe_spark.formats.dialects import export_columns
from kpe_spark.formats.records import NOT_DECODED, Unreadable, is_unicode

ROWS_SEARCHED = 30
_LONGEST_NAME = 500


class Header(Protocol):
    def known(self, name: str) -> bool:
        """Tells whether a column of this name could be one that is read."""

    def among(self, names: tuple[str, ...]) -> Iterable[str | None]:
        """Returns the columns that are read. Raises ColumnError where one is lacking."""


class Row(NamedTuple):
    place: int
    names: list[str]
    delimiter: str = ""

    @property
    def width(self) -> int:
        """Counts the columns up to the last that has a name."""
        return max((at for at, name in enumerate(self.names, 1) if name), default=0)


def find_header(rows: list[Row], columns: Header) -> Row | Unreadable:
    """Returns the first of the rows that have the most known columns."""

    def known(row: Row) -> int:
        names = tuple(name for name in row.names if len(name) <= _LONGEST_NAME)
        export = set(export_columns(names).values())
        return sum(name in export or columns.known(name) for name in names)

    header = min(rows, key=lambda row: (-known(row), row.place, -len(row.names)))
    if known(header) < 2:  # a cell of data may well say "Article", so a full row above it comes first
        alike = (row for row in rows if row.delimiter == header.delimiter and row.place < header.place)
        header = next((row for row in alike if len(row.names) == len(header.names) > 1 and all(row.names)), header)
    try:
        used = [name for name in columns.among(tuple(dict.fromkeys(header.names))) if name]
    except AmbiguousColumns:
        used = []  # the rows will say so
    except ColumnError as error:
        return Unreadable(str(error) if all(map(is_unicode, header.names)) else NOT_DECODED)
    if twice := [name for name in used if header.names.count(name) > 1]:
        return Unreadable(f"two columns are named {twice[0]!r}")
    return header
