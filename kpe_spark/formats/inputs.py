"""This module holds a job's inputs: their files, and the columns to read from them."""

import codecs
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from kpe_spark.errors import InputError, SettingsError
from kpe_spark.formats.checks import check_files, sample_of
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.count_files import repeats_others
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.listing import list_files, list_inputs
from kpe_spark.formats.parquet import PARQUET
from kpe_spark.formats.plain_text import LINES
from kpe_spark.formats.readers import read_documents, read_records
from kpe_spark.formats.records import Unreadable
from kpe_spark.formats.registry import identified
from kpe_spark.formats.wikipedia import format_by_content
from kpe_spark.store.locations import Location, PathLike
from kpe_spark.text.documents import Document

_LINES_SAMPLED = 50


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
        lines = (islice(read_documents(file, self.columns), _LINES_SAMPLED) for file in sample_of(self.files))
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
        for format in self.formats:
            if advice := format.lacks():
                raise InputError(f"The input has {format.name} files, and {advice}")
        check_files(self.files, self.columns)
        return self


def _encoded(files: Sequence[InputFile], encoding: str) -> tuple[InputFile, ...]:
    name = codec_name(encoding)
    return tuple(replace(file, encoding=name) for file in files)


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)  # which also refuses codecs that are not for text
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise SettingsError(f"There is no encoding {encoding!r}. Try utf-8, cp1252, latin-1 or utf-16.") from None
