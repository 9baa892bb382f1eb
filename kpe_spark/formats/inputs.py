"""A job's inputs, checked before Spark starts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from kpe_spark.errors import InputError
from kpe_spark.formats.count_files import repeats_others
from kpe_spark.formats.files import InputFile, list_files
from kpe_spark.formats.readers import read_documents, read_records
from kpe_spark.formats.records import Columns, find_column
from kpe_spark.formats.wikipedia import format_by_content
from kpe_spark.storage import Location, PathLike

_RECORDS_SEARCHED = 10_000
_FILES_SAMPLED, _LINES_SAMPLED = 20, 50


@dataclass(frozen=True)
class Inputs:
    paths: tuple[str, ...]
    files: tuple[InputFile, ...]
    columns: Columns

    @classmethod
    def find(
        cls, paths: Sequence[PathLike], columns: Columns | None = None, output: Location | None = None
    ) -> "Inputs":
        files = tuple(list_files(paths, output))
        return cls(tuple(map(str, paths)), files, columns or Columns())._with_title_checked()

    @classmethod
    def of_counts(cls, paths: Sequence[PathLike], output: Location | None = None) -> "Inputs":
        """N-gram count files, which are text whatever their names."""
        files = [replace(file, found_format=file.format or "text") for file in list_files(paths, output, any_name=True)]
        names = {file.location.name for file in files}
        kept = [file for file in files if not repeats_others(file.location.name, names)] or files
        return cls(tuple(map(str, paths)), tuple(kept), Columns(content="counts"))

    @classmethod
    def of_articles(cls, paths: Sequence[PathLike], columns: Columns, output: Location | None = None) -> "Inputs":
        """Documents, MediaWiki dumps and WikiExtractor's files."""
        listed = list_files(paths, output, any_name=True)
        files = tuple(replace(file, found_format=format_by_content(file)) for file in listed)
        if not any(file.format for file in files):
            raise InputError(f"{', '.join(map(str, paths))}: no MediaWiki dump, WikiExtractor file or documents.")
        return cls(tuple(map(str, paths)), files, columns)._with_title_checked()

    def are_counts(self) -> bool:
        """Whether most of the first lines of some files, from all over the input, are n-gram counts."""
        sampled = self.files[:: 1 + len(self.files) // _FILES_SAMPLED]
        lines = (islice(read_documents(file, self.columns), _LINES_SAMPLED) for file in sampled)
        usable = [line.reason is None for line in chain.from_iterable(lines)]
        return 2 * sum(usable) > len(usable)

    def settings(self) -> dict[str, Any]:
        columns = self.columns
        if columns.content == "counts":
            return {"inputs": list(self.paths)}
        names = {"id_column": columns.id, "title_column": columns.title_or_default, "text_column": columns.text}
        return {"inputs": list(self.paths), **names}

    def _with_title_checked(self) -> "Inputs":
        """A title is optional in each record, so a mistyped name would otherwise drop them all in silence."""
        if not (title := self.columns.title):
            return self
        records = (record for file in self.files if file.format != "text" for _, record in read_records(file, [title]))
        names: dict[str, None] = {}
        for record in islice(records, _RECORDS_SEARCHED):
            if isinstance(record, dict):
                if find_column(record, title):
                    return self
                names = dict.fromkeys(record)
        if names:
            raise InputError(f"--title-column: there is no column '{title}' among {list(names)}.")
        return self
