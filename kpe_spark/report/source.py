"""A report is about the rows of an output folder, or the current rows of an index."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyarrow as pa

from kpe_spark.collection.index.rows import ROW_SCHEMA, current_rows
from kpe_spark.errors import InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.files import InputFile
from kpe_spark.formats.json_records import JSON_LINES
from kpe_spark.formats.readers import read_records
from kpe_spark.formats.records import Unreadable
from kpe_spark.languages import default_language
from kpe_spark.progress import counting
from kpe_spark.store.index import Snapshot, Store
from kpe_spark.store.locations import Location, PathLike
from kpe_spark.store.manifest import Manifest, read_manifest
from kpe_spark.text.language import Language


@dataclass(frozen=True)
class Source:
    folder: Location
    manifest: Manifest
    snapshot: Snapshot | None = None

    @classmethod
    def of(cls, path: PathLike) -> "Source":
        folder = Location.of(path).resolved()
        if (store := Store(folder)).exists():
            snapshot = store.require_current()
            return cls(folder, snapshot.manifest, snapshot)
        return cls(folder, read_manifest(folder, ("keyphrases",)))

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.manifest["settings"])

    @property
    def language(self) -> Language:
        return default_language()

    @property
    def documents(self) -> int:
        return int(self.manifest["counts"]["documents" if self.snapshot else "written"])

    @property
    def has_text(self) -> bool:
        return bool(self.snapshot or self.settings.get("keep_text"))

    def rows(self, columns: Sequence[str], step: str) -> Iterator[pa.RecordBatch]:
        size, seen = 256 if "text" in columns else 8192, 0
        stored = current_rows(self.snapshot, columns, batch_size=size) if self.snapshot else self._stored(columns, size)
        for rows in counting(stored, step, len):
            seen += len(rows)
            yield rows
        if seen != self.documents:
            raise InputError(f"{self.folder} has {seen:,} rows where {self.documents:,} were written. Write it again.")

    def _stored(self, columns: Sequence[str], size: int) -> Iterator[pa.RecordBatch]:
        if self.settings.get("format") != "jsonl":
            yield from self.folder.parquet_batches(columns, size)
            return
        schema = pa.schema(map(ROW_SCHEMA.field, columns))
        for entry in (entry for entry in self.folder.entries() if entry.extension == "jsonl"):
            records = _records(InputFile(self.folder.at(entry.path), entry.base_name, entry.size, format=JSON_LINES))
            while some := list(islice(records, size)):
                yield pa.RecordBatch.from_pylist(some, schema)


def _records(file: InputFile) -> Iterator[dict[str, Any]]:
    for source, record in read_records(file, Columns()):
        if isinstance(record, Unreadable):
            raise InputError(f"Cannot read {source}: {record.reason}.")
        yield record
