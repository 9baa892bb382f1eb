"""This module checks a job's inputs before Spark starts."""

import codecs
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from kpe_spark.errors import InputError, SettingsError
from kpe_spark.formats.columns import AmbiguousColumns, ColumnError, Columns, named_like
from kpe_spark.formats.count_files import repeats_others
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.listing import list_files
from kpe_spark.formats.parquet import PARQUET
from kpe_spark.formats.plain_text import LINES
from kpe_spark.formats.readers import read_documents, read_records
from kpe_spark.formats.records import Unreadable
from kpe_spark.formats.wikipedia import format_by_content
from kpe_spark.store.locations import Location, PathLike
from kpe_spark.text.documents import Document

_RECORDS_SEARCHED = 10_000
_FILES_SAMPLED, _LINES_SAMPLED = 20, 50


@dataclass(frozen=True)
class Inputs:
    paths: tuple[str, ...]
    files: tuple[InputFile, ...]
    columns: Columns
    max_reject_rate: float = 1.0

    @classmethod
    def find(
        cls,
        paths: Sequence[PathLike],
        columns: Columns | None = None,
        output: Location | None = None,
        encoding: str = "utf-8",
    ) -> "Inputs":
        files = _encoded(list_files(paths, output), encoding)
        if columns and columns.by_line:
            files = tuple(replace(file, format=file.format and (file.format.by_line or file.format)) for file in files)
        return cls(tuple(map(str, paths)), files, columns or Columns())._checked()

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

        A file that is one document is named by its id, so others are not opened.
        """
        files = tuple(file for file in self.files if not file.is_one_document or file.name in ids)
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
        if len(self.files) == 1 and (file := self.files[0]).format and file.format.has_header:
            for source, record in islice(read_records(file, self.columns), 1):
                if isinstance(record, Unreadable) and source == str(file.location):
                    raise InputError(f"No document could be used. At {source}: {record.reason}.")

    def _checked(self) -> "Inputs":
        """Faults that would spoil every record are errors now, and not rejects after a long job."""
        for format in self.formats:
            if advice := format.lacks():
                raise InputError(f"The input has {format.name} files, and {advice}")
        tables = [file for file in self.files if file.format and file.format.own_columns]
        for file in tables[:: 1 + len(tables) // _FILES_SAMPLED]:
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
        return self

    def _require(self, tables: list[InputFile], flag: str, name: str) -> None:
        """Refuses a column that no record has. Each record may lack it, so a mistyped name would go unnoticed."""
        names: tuple[str, ...] = ()
        most = max(_RECORDS_SEARCHED // max(len(tables), 1), 1)
        for _, record in chain.from_iterable(islice(read_records(file, self.columns), most) for file in tables):
            if isinstance(record, dict) and named_like(names := tuple(record), name):
                return
        if names or not tables:
            raise InputError(f"{flag}: there is no column '{name}' among {list(names)}.")


def _encoded(files: Sequence[InputFile], encoding: str) -> tuple[InputFile, ...]:
    name = codec_name(encoding)
    return tuple(replace(file, encoding=name) for file in files)


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)  # which also refuses codecs that are not for text
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise SettingsError(f"There is no encoding {encoding!r}. Try utf-8, cp1252, latin-1 or utf-16.") from None
