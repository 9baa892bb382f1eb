"""This module checks a job's inputs before Spark starts."""

import codecs
import warnings
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from kpe_spark.errors import InputError, SettingsError
from kpe_spark.formats.columns import AmbiguousColumns, ColumnError, Columns, named_like
from kpe_spark.formats.count_files import repeats_others
from kpe_spark.formats.dialects import SHARED_COLUMNS, export_columns, plain_name
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.listing import list_files, list_inputs
from kpe_spark.formats.parquet import PARQUET
from kpe_spark.formats.plain_text import LINES
from kpe_spark.formats.readers import column_names, read_documents, read_records
from kpe_spark.formats.records import Unreadable
from kpe_spark.formats.registry import identified
from kpe_spark.formats.wikipedia import format_by_content
from kpe_spark.store.locations import Location, PathLike
from kpe_spark.text.documents import Document

_RECORDS_SEARCHED, _ABSTRACTS_SOUGHT = 10_000, 500
_FILES_SAMPLED, _LINES_SAMPLED = 20, 50


@dataclass(frozen=True)
class Inputs:
    paths: tuple[str, ...]
    files: tuple[InputFile, ...]
    columns: Columns
    max_reject_rate: float = 1.0
    empty_folders: tuple[str, ...] = ()

    @classmethod
    def find(
        cls,
        paths: Sequence[PathLike],
        columns: Columns | None = None,
        output: Location | None = None,
        encoding: str = "utf-8",
    ) -> "Inputs":
        files, empty = list_inputs(paths, output, encoding=codec_name(encoding))
        if columns and columns.by_line:
            files = [
                replace(it, format=it.format and (it.format.by_line or it.format)) for it in map(identified, files)
            ]
        return cls(tuple(map(str, paths)), tuple(files), columns or Columns(), empty_folders=tuple(empty))._checked()

    @classmethod
    def of_counts(cls, paths: Sequence[PathLike], output: Location | None = None, encoding: str = "utf-8") -> "Inputs":
        """Finds n-gram count files, which are text whatever their names."""
        listed = list_files(paths, output, any_name=True)
        files = [replace(file, format=PARQUET if file.format == PARQUET else LINES) for file in listed]
        names = {file.location.name for file in files}
        kept = [file for file in files if not repeats_others(file.location.name, names)] or files
        return cls(tuple(map(str, paths)), _encoded(kept, encoding), Columns(content="counts"))

    @classmethod
    def of_articles(
        cls, paths: Sequence[PathLike], columns: Columns, output: Location | None = None, encoding: str = "utf-8"
    ) -> "Inputs":
        """Finds documents, MediaWiki dumps and WikiExtractor's files."""
        listed = list_files(paths, output, any_name=True)
        files = _encoded([replace(file, format=format_by_content(file)) for file in listed], encoding)
        if not any(file.format for file in files):
            raise InputError(f"{', '.join(map(str, paths))}: no MediaWiki dump, WikiExtractor file or documents.")
        return cls(tuple(map(str, paths)), files, columns)._checked()

    @property
    def formats(self) -> list[Format]:
        return list(dict.fromkeys(file.format for file in self.files if file.format))

    def documents(self) -> Iterator[Document]:
        """Reads the documents in this process, one file after another."""
        return (document for file in self.files for document in read_documents(file, self.columns))

    def documents_with(self, ids: Container[str]) -> Iterator[Document]:
        """Reads the documents with these ids.

        A file that is one document is named by its id, so others are not parsed.
        """
        files = tuple(file for file in self.files if file.name in ids or not identified(file).is_one_document)
        return (document for document in replace(self, files=files).documents() if document.id in ids)

    def are_counts(self) -> bool:
        """Tells whether most of the first lines of some files, from all over the input, are n-gram counts."""
        sampled = self.files[:: 1 + len(self.files) // _FILES_SAMPLED]
        lines = (islice(read_documents(file, self.columns), _LINES_SAMPLED) for file in sampled)
        usable = [line.reason is None for line in chain.from_iterable(lines)]
        return 2 * sum(usable) > len(usable)

    def settings(self) -> dict[str, Any]:
        """Returns the settings for a manifest. A column of None was left to be found."""
        columns = self.columns
        names = {"id_column": columns.id, "title_column": columns.title, "text_column": columns.text}
        return {"inputs": list(self.paths), "encoding": self.files[0].encoding} | (
            {} if columns.content == "counts" else names
        )

    def require_a_header(self) -> None:
        """Refuses an input that is one CSV whose header is at fault, so that Spark need not start."""
        if len(self.files) == 1 and (file := identified(self.files[0])).format and file.format.has_header:
            for source, record in islice(read_records(file, self.columns), 1):
                if isinstance(record, Unreadable) and source == str(file.location):
                    raise InputError(f"No document could be used. At {source}: {record.reason}.")

    def _checked(self) -> "Inputs":
        """Faults that would spoil every record are errors now, and not rejects after a long job."""
        for format in self.formats:
            if advice := format.lacks():
                raise InputError(f"The input has {format.name} files, and {advice}")
        tables = [file for file in self.files if file.format and file.format.own_columns]
        for file in _some(tables):
            for _, record in islice(read_records(file, self.columns), 1):
                try:
                    self.columns.among(tuple(record) if isinstance(record, dict) else ())
                except AmbiguousColumns as error:
                    raise InputError(f"In {file.location}, {error}.") from None
                except ColumnError:
                    continue  # a stray file among good ones is only a reject
        if self.columns.title and tables:
            self._require(tables, "--title-column", self.columns.title)
        for name in self.columns.kept:
            self._require(tables, "--keep-columns", name)
        empty = [it for it in self.files if not it.size and not it.fault and it.format and it.format.records]
        if (empty := [it for it in empty if not it.location.name.startswith("part-")]) and len(empty) < len(self.files):
            warnings.warn(f"Input files that are empty: {len(empty):,}, such as {empty[0].location}.", stacklevel=2)
        if not self.columns.by_line:
            self._warn_of_missing_abstracts()
        return self

    def _warn_of_missing_abstracts(self) -> None:
        """Databases export no abstracts unless they are asked to, and titles alone give few keyphrases."""

        def has_only_titles(file: InputFile) -> bool:
            records = (it for _, it in islice(read_records(file, self.columns), _ABSTRACTS_SOUGHT) if type(it) is dict)
            if not file.format or not (first := next(records, None)):
                return False
            if file.format.own_columns:
                with suppress(ColumnError):
                    return not self.columns.among(tuple(first)).text
                return False
            return all(record.get("abstract") == "" for record in chain([first], records))

        sampled = (identified(file) for files in self._by_format() for file in _some(files))
        if file := next(filter(has_only_titles, sampled), None):
            advice = "Export it again with abstracts, or name their column with --text-column."
            warnings.warn(
                f"The export {file.location} has no abstracts, so titles alone are read. {advice}", stacklevel=2
            )

    def _by_format(self) -> list[list[InputFile]]:
        groups = defaultdict(list)
        for file in self.files:
            groups[file.format and file.format.name].append(file)
        return list(groups.values())

    def _require(self, tables: list[InputFile], flag: str, name: str) -> None:
        """Refuses a column that no record has. Each record may lack it, so a mistyped name would go unnoticed."""
        others = (_some(files) for files in self._by_format() if not (files[0].format and files[0].format.own_columns))
        is_shared = flag == "--keep-columns" and plain_name(name) in SHARED_COLUMNS
        names: tuple[str, ...] = ()
        most = max(_RECORDS_SEARCHED // max(len(tables), 1), 1)
        for file in chain(tables, *others) if flag == "--keep-columns" else tables:
            for found in islice(
                column_names(file, self.columns), most if file.format and file.format.own_columns else 1
            ):
                if named_like(found, name) or (is_shared and export_columns(found)):
                    return
                names = names or found
        if names or not tables:
            raise InputError(f"{flag}: there is no column '{name}' among {list(names)}.")


def _some(files: list[InputFile]) -> list[InputFile]:
    return files[:: 1 + len(files) // _FILES_SAMPLED]


def _encoded(files: Sequence[InputFile], encoding: str) -> tuple[InputFile, ...]:
    name = codec_name(encoding)
    return tuple(replace(file, encoding=name) for file in files)


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)  # which also refuses codecs that are not for text
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise SettingsError(f"There is no encoding {encoding!r}. Try utf-8, cp1252, latin-1 or utf-16.") from None
