"""This module looks into a sample of the input before Spark starts.

Faults that would spoil every record are errors now, and not rejects after a long job.
"""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice

from kpe_spark.errors import InputError
from kpe_spark.formats.columns import AmbiguousColumns, ColumnError, Columns, named_like
from kpe_spark.formats.dialects import SHARED_COLUMNS, export_columns, plain_name
from kpe_spark.formats.files import InputFile
from kpe_spark.formats.readers import column_names, read_records
from kpe_spark.formats.registry import identified

_FILES_SAMPLED, _RECORDS_SEARCHED, _ABSTRACTS_SOUGHT = 20, 10_000, 500


def sample_of(files: Sequence[InputFile]) -> Sequence[InputFile]:
    return files[:: 1 + len(files) // _FILES_SAMPLED]


def check_files(files: Sequence[InputFile], columns: Columns) -> None:
    tables = list(filter(_is_table, files))
    by_format = defaultdict(list)
    for file in files:
        if not _is_table(file):
            by_format[file.format and file.format.name].append(file)
    others = [identified(file) for alike in by_format.values() for file in sample_of(alike)]

    bare = [file for file in (*sample_of(tables), *others) if _has_only_titles(file, columns)]
    if columns.title and tables:
        _require("--title-column", columns.title, tables, [], columns)
    for name in columns.kept:
        _require("--keep-columns", name, tables, others, columns)
    if bare and not columns.by_line:
        advice = "Export it again with abstracts, or name their column with --text-column."
        message = f"The export {bare[0].location} has no abstracts, so titles alone are read. {advice}"
        warnings.warn(message, stacklevel=2)
    if (empty := list(filter(_is_oddly_empty, files))) and len(empty) < len(files):
        warnings.warn(f"Input files that are empty: {len(empty):,}, such as {empty[0].location}.", stacklevel=2)


def _is_table(file: InputFile) -> bool:
    return bool(file.format and file.format.own_columns)


def _is_oddly_empty(file: InputFile) -> bool:
    """Spark often writes an empty part, and a text file may be empty."""
    has_records = bool(file.format and file.format.records)
    return has_records and not file.size and not file.fault and not file.location.name.startswith("part-")


def _has_only_titles(file: InputFile, columns: Columns) -> bool:
    """Databases export no abstracts unless they are asked to. A table whose columns are ambiguous is refused."""
    read = islice(read_records(file, columns), 1 if _is_table(file) else _ABSTRACTS_SOUGHT)
    records = (record for _, record in read if isinstance(record, dict))
    if not (first := next(records, None)):
        return False
    if not _is_table(file):
        return all(record.get("abstract") == "" for record in chain([first], records))
    try:
        return not columns.among(tuple(first)).text
    except AmbiguousColumns as error:
        raise InputError(f"In {file.location}, {error}.") from None
    except ColumnError:
        return False  # a stray file among good ones is only a reject


def _require(flag: str, name: str, tables: list[InputFile], others: list[InputFile], columns: Columns) -> None:
    """Refuses a column that no record has. Each record may lack it, so a mistyped name would go unnoticed."""
    is_shared = flag == "--keep-columns" and plain_name(name) in SHARED_COLUMNS
    most = max(_RECORDS_SEARCHED // max(len(tables), 1), 1)
    shown: tuple[str, ...] = ()
    for file in tables + others:
        for names in islice(column_names(file, columns), most if _is_table(file) else 1):
            if named_like(names, name) or (is_shared and export_columns(names)):
                return
            shown = shown or names
    if shown or not tables:
        raise InputError(f"{flag}: there is no column '{name}' among {list(shown)}.")
