"""A job's inputs, checked before Spark starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from kpe_spark.errors import InputError
from kpe_spark.formats.files import InputFile, list_files
from kpe_spark.formats.readers import read_records
from kpe_spark.formats.records import Columns, find_column
from kpe_spark.storage import Location, PathLike

_RECORDS_SEARCHED = 10_000


@dataclass(frozen=True)
class Inputs:
    paths: tuple[str, ...]
    files: tuple[InputFile, ...]
    columns: Columns

    @classmethod
    def find(
        cls, paths: Sequence[PathLike], columns: Columns | None = None, output: Location | None = None
    ) -> "Inputs":
        inputs = cls(tuple(map(str, paths)), tuple(list_files(paths, output)), columns or Columns())
        if inputs.columns.title:
            inputs._require_somewhere(inputs.columns.title)
        return inputs

    def settings(self) -> dict[str, Any]:
        columns = self.columns
        names = {"id_column": columns.id, "title_column": columns.title_or_default, "text_column": columns.text}
        return {"inputs": list(self.paths), **names}

    def _require_somewhere(self, title: str) -> None:
        """A title is optional in each record, so a mistyped name would otherwise drop them all in silence."""
        records = (record for file in self.files if file.format != "text" for _, record in read_records(file, [title]))
        names: dict[str, None] = {}
        for record in islice(records, _RECORDS_SEARCHED):
            if isinstance(record, dict):
                if find_column(record, title):
                    return
                names = dict.fromkeys(record)
        if names:
            raise InputError(f"--title-column: there is no column '{title}' among {list(names)}.")
