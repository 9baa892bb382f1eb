"""The files that inputs name, their formats, and the pieces in which tasks read them."""

import bz2
import gzip
import io
import lzma
import posixpath
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import IO, Any

import pyarrow as pa
from pyarrow import fs

from kpe_spark.errors import InputError, NoDocuments
from kpe_spark.store.locations import STAGING_MARK, Location, PathLike
from kpe_spark.store.manifest import MANIFEST

SPLIT_BYTES = 32 << 20
READ_ERRORS = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, pa.ArrowException)

_SUFFIXES = {
    "parquet": ".parquet",
    "jsonl": ".jsonl .ndjson",
    "json": ".json",
    "table": ".csv .tsv",
    "text": ".txt .md .markdown",
    "html": ".html .htm .xhtml",
    "xml": ".xml .nxml .tei",
    "pdf": ".pdf",
}
FORMATS = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
WHOLE_FILE_FORMATS = ("text", "html", "xml", "pdf")  # a file is one document
_DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda file: io.BufferedReader(pa.CompressedInputStream(file, "zstd")),
}
_USUAL_EXPANSION = 4
_WILDCARD = re.compile(r"[*?[]")
_BOOKKEEPING = {MANIFEST, "_rejects", "_temporary", "_delta_log", "_spark_metadata", ".git", ".ipynb_checkpoints"}


@dataclass(frozen=True)
class InputFile:
    """A file, or a piece of one: its `row_groups`, or the lines that begin from byte `start` up to `end`."""

    location: Location
    name: str  # its path below the input
    size: int
    start: int = 0
    end: int | None = None
    found_format: str | None = None  # where the name does not tell
    encoding: str = "utf-8"  # as the codecs name it
    row_groups: range | None = None

    @property
    def compression(self) -> str | None:
        suffix = posixpath.splitext(self.name.lower())[1]
        return suffix if suffix in _DECOMPRESSORS else None

    @property
    def format(self) -> str | None:
        name = self.name.lower().removesuffix(self.compression or "")
        found = self.found_format or FORMATS.get(posixpath.splitext(name)[1])
        return None if found == "parquet" and self.compression else found

    @property
    def text_bytes(self) -> int:
        """An estimate, for sharing out work."""
        stored = min(self.size, self.end or self.size) - self.start
        return stored * (_USUAL_EXPANSION if self.compression or self.format == "parquet" else 1)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.location.open() as file:
            yield _DECOMPRESSORS[self.compression](file) if self.compression else io.BufferedReader(file, 1 << 16)

    @contextmanager
    def open_as_utf8(self) -> Iterator[IO[bytes]]:
        with self.open() as stream:
            if self.encoding == "utf-8":
                yield stream
            else:
                yield io.BufferedReader(pa.transcoding_input_stream(pa.PythonFile(stream, "r"), self.encoding, "utf-8"))

    def line_ranges(self) -> list["InputFile"]:
        if self.compression or self.encoding != "utf-8" or self.size <= SPLIT_BYTES:
            return [self]
        return [replace(self, start=start, end=start + SPLIT_BYTES) for start in range(0, self.size, SPLIT_BYTES)]


def list_files(inputs: Sequence[PathLike], output: Location | None = None, any_name: bool = False) -> list[InputFile]:
    """Each file of the inputs once. A job's own `output` is left out, in case it lies in an input folder."""
    files: dict[Location, InputFile] = {}
    for root in map(Location.of, inputs):
        try:
            if _WILDCARD.search(root.path) and not root.exists():
                found = _matching(root, output)
            else:
                found = _in_folder(root.resolved(), output) if root.is_folder() else [_named_file(root, any_name)]
        except UnicodeDecodeError as error:
            name = error.object.decode(errors="backslashreplace")
            raise InputError(f"The name of {name} is not valid UTF-8. Rename that file.") from None
        except OSError as error:
            raise InputError(f"Cannot list {root}: {error}") from error
        for file in found:
            files.setdefault(file.location, file)
    if not any(file.format or any_name for file in files.values()):
        raise NoDocuments(f"There are no {', '.join(FORMATS)} files in {', '.join(map(str, inputs))}.")
    return list(files.values())


def _named_file(location: Location, any_name: bool) -> InputFile:
    if not location.exists():
        raise InputError(f"{location} does not exist.")
    file = InputFile(location.resolved(), location.name, location.info().size or 0)
    if not file.format and not any_name:
        raise InputError(f"{location} is not of a type that kpe reads: {', '.join(FORMATS)}.")
    return file


def _matching(pattern: Location, output: Location | None) -> list[InputFile]:
    """The files that a glob matches, and those in the folders that it matches; named from its last plain folder."""
    base = pattern.at(posixpath.dirname(_WILDCARD.split(pattern.path)[0]))
    parts = pattern.path[len(base.path) :].lstrip("/").split("/")
    files = _in_folder(base.resolved(), output) if base.is_folder() else []
    if not (matched := [file for file in files if _matches(parts, file.name.split("/"))]):
        raise InputError(f"{pattern} does not exist, and matches no file.")
    return matched


def _matches(pattern: list[str], path: list[str]) -> bool:
    if not pattern or not path:
        return not pattern
    if pattern[0] == "**":
        return _matches(pattern[1:], path) or _matches(pattern, path[1:])
    return fnmatchcase(path[0].lower(), pattern[0].lower()) and _matches(pattern[1:], path[1:])


def _in_folder(root: Location, output: Location | None) -> list[InputFile]:
    files = []
    for entry in root.entries(recursive=True):
        file = InputFile(root.at(entry.path), entry.path[len(root.path) :].lstrip("/"), entry.size or 0)
        parts = file.name.split("/")
        if entry.type == fs.FileType.Directory or (output and output.holds(file.location)):
            continue
        if any(part in _BOOKKEEPING or STAGING_MARK in part or part.startswith("._") for part in parts):
            continue
        # _SUCCESS and .DS_Store are not documents, but _notes.txt is.
        if file.format or not any(part.startswith(("_", ".")) for part in parts):
            files.append(file)
    return files
