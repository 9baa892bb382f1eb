"""This module reads each sheet of an Excel workbook as a table."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from kpe_spark.formats.columns import AmbiguousColumns, Columns
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.headers import ROWS_SEARCHED, Row, find_header
from kpe_spark.formats.records import Records, Unreadable
from kpe_spark.formats.word_documents import not_an_office_file

MAX_ROW_BYTES = 32 << 20  # of XML, as it is unpacked
MAX_STRINGS_BYTES = 512 << 20  # a workbook's distinct texts are all held in memory
_MOST_EXPANSION = 100  # distinct texts pack far less well
_CHUNK = 1 << 20


def _records(file: InputFile, columns: Columns) -> Records:
    import openpyxl

    path = str(file.location)
    with file.open() as stream:
        try:
            if fault := not_an_office_file(stream, "Excel") or _past_limits(stream):
                yield path, fault
                return
            with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
                sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False).worksheets
            for sheet in sheets:
                yield from _sheet_rows(f"{path}, sheet {sheet.title!r}" if len(sheets) > 1 else path, sheet, columns)
        except Exception as error:  # openpyxl passes on whatever its own parts raise
            raise OSError(f"the workbook is damaged: {error}") from error


def _past_limits(stream: IO[bytes]) -> Unreadable | None:
    """Unpacks each large part once, in little memory, to find a row or a text that would not fit in it."""
    with zipfile.ZipFile(stream) as archive:
        for part in archive.infolist():
            if part.file_size <= MAX_ROW_BYTES or not part.filename.endswith((".xml", ".rels")):
                continue
            most = min(MAX_STRINGS_BYTES, _MOST_EXPANSION * part.compress_size)
            if "sharedstrings" in part.filename.lower() and part.file_size > most:
                limit = f"{MAX_STRINGS_BYTES >> 20} MiB, or {_MOST_EXPANSION} times their size"
                return Unreadable(f"the workbook's texts expand past the limit of {limit}; save it as CSV")
            with archive.open(part) as content:
                run = 0
                while chunk := content.read(_CHUNK):
                    run = 0 if b"row>" in chunk or b"si>" in chunk else run + len(chunk)
                    if run > MAX_ROW_BYTES:
                        return Unreadable(f"a row of the workbook expands past the limit of {MAX_ROW_BYTES >> 20} MiB")
    return None


def _sheet_rows(place: str, sheet: Any, columns: Columns) -> Records:
    rows = _filled_rows(sheet)
    if not (head := list(islice(rows, ROWS_SEARCHED))):
        return
    header = find_header([Row(at, _as_names(cells)) for at, (_, cells) in enumerate(head)], columns)
    if isinstance(header, Unreadable):
        yield place, header
        return
    names = header.names
    try:
        found = columns.among(tuple(dict.fromkeys(names)))
        as_text = list(filter(None, (found.text, found.labels)))
    except AmbiguousColumns:
        as_text = []  # the rows will say so
    for number, cells in chain(head[header.place + 1 :], rows):
        if _as_names(cells) != names:
            record = dict.fromkeys(names) | dict(zip(names, cells, strict=False))
            texts = {name: "" if record[name] is None else str(record[name]) for name in as_text}
            yield f"{place}, row {number}", record | texts


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some writers state too few rows, and the rest would be lost
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(_as_names(cells)):
            yield number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells]


def _as_names(cells: Any) -> list[str]:
    names = ["" if cell is None else str(cell).strip() for cell in cells]
    return names[: Row(0, names).width]


XLSX = Format("Excel", (".xlsx", ".xlsm"), _records, own_columns=True, has_header=True, compresses_itself=True)
