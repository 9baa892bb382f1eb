"""This module cuts lines into rows of cells. A broken quote costs one line, and those it swallowed are read again."""

import csv
import re
from collections import deque
from collections.abc import Iterator

from kpe_spark.formats.lines import MOST_BYTES
from kpe_spark.formats.records import Unreadable

NO_DELIMITER = "\x1f"  # for a table of one column, whose commas may be unquoted
_ESCAPED = re.compile(r'\\(["\\])')
_THOUSANDS = re.compile(r"\D{0,3}\d{1,3},\d{3}\b")
_LIKE_AN_ID = re.compile(r'(?=\D*\d)[^\s"]+')


class QuotedRows:
    """A quote in a cell may be doubled or, as Spark writes it, follow a backslash. What last worked is tried first."""

    def __init__(self, lines: Iterator[str], delimiter: str, widths: range, number: int) -> None:
        self._lines, self._delimiter, self._widths, self._number = lines, delimiter, widths, number
        self._ahead: deque[str] = deque()
        self._backslashes = False
        # A quote that is open above this line fails as the last one did. Trying each would take quadratic time.
        self._doomed_until = {False: 0, True: 0}

    def __iter__(self) -> Iterator[tuple[int, list[str] | Unreadable]]:
        """Yields each row with the number of its first line."""
        while (line := self._ahead.popleft() if self._ahead else next(self._lines, None)) is not None:
            row, length = self._row(line, self._backslashes)
            if not self._fits(row) and (self._backslashes or '"' in line):
                other, other_length = self._row(line, not self._backslashes)
                if self._fits(other):
                    row, length, self._backslashes = other, other_length, not self._backslashes
            if isinstance(row, Unreadable) and self._delimiter in ("\t", NO_DELIMITER):
                row = line.rstrip("\r\n").split(self._delimiter)  # most programs that write tabs quote nothing
            yield self._number, row
            for _ in range(length - 1):
                self._ahead.popleft()
            self._number += length

    def _fits(self, row: list[str] | Unreadable) -> bool:
        widths = self._widths
        return isinstance(row, list) and len(row) >= widths.start and not any(map(str.strip, row[widths[-1] :]))

    def _row(self, first: str, backslashes: bool) -> tuple[list[str] | Unreadable, int]:
        """Returns the row that begins with a line, and how many lines it has."""
        taken = [first]

        def lines() -> Iterator[str]:
            yield first
            size = 0
            while self._number >= self._doomed_until[backslashes] and size <= MOST_BYTES:
                if (line := self._ahead.popleft() if self._ahead else next(self._lines, None)) is None:
                    return
                taken.append(line)
                size += len(line)
                yield line

        source = map(_doubled, lines()) if backslashes else lines()
        try:
            row = next(csv.reader(source, delimiter=self._delimiter, strict=True, skipinitialspace=True))
            if len(taken) > 1 and (not self._fits(row) or self._are_rows(taken)):
                raise csv.Error("it swallows the lines below it")
        except csv.Error as error:
            reached = self._number + len(taken) - 1
            self._doomed_until[backslashes] = max(self._doomed_until[backslashes], reached)
            return Unreadable(f"a quote is out of place: {error}"), 1
        finally:
            self._ahead.extendleft(reversed(taken[1:]))
        return row, len(taken)

    def _are_rows(self, lines: list[str]) -> bool:
        """Tells whether whole rows stand between two stray quotes. In prose, a space follows each comma."""
        delimiter = self._delimiter
        first, *rows = (line.split(delimiter) for line in lines if line.strip("\r\n"))
        if (
            delimiter == NO_DELIMITER
            or len(first) < self._widths.start
            or any(len(row) not in self._widths for row in rows)
        ):
            return False
        if delimiter == "\t":
            return len(first) in self._widths
        is_tight = not any(cell.startswith(" ") or not row[0] for row in rows for cell in row[1:])
        if delimiter == "," and all(map(_THOUSANDS.match, filter(str.strip, lines[1:]))):
            return False
        have_ids = {bool(_LIKE_AN_ID.fullmatch(row[0])) for row in (first, *rows)}
        return is_tight and (have_ids == {True} or (have_ids == {False} and len(first) > 2))


def _doubled(line: str) -> str:
    return _ESCAPED.sub(lambda found: '""' if found[1] == '"' else "\\", line) if '"' in line else line
