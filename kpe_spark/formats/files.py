"""This module says what an input file is, and what a format must tell of itself to read one."""

import bz2
import gzip
import io
import lzma
import posixpath
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import IO, Any, NamedTuple

import pyarrow as pa

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.records import Content, Records, Unreadable
from kpe_spark.store.locations import Location

SPLIT_BYTES = 32 << 20
READ_ERRORS = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, pa.ArrowException)

_DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda file: io.BufferedReader(pa.CompressedInputStream(file, "zstd")),
}
_USUAL_EXPANSION = 4


class Extra(NamedTuple):
    name: str  # in pyproject.toml
    module: str


class Format(NamedTuple):
    """A format has either `records` or `content`. It travels to workers by pickle, so its functions must have names."""

    name: str
    suffixes: tuple[str, ...] = ()
    records: Callable[["InputFile", Columns], Records] | None = None  # reads a file of many documents
    content: Callable[["InputFile"], Content | Unreadable] | None = None  # reads a file that is one document
    own_columns: bool = False  # whether the file names its columns, and not the reader
    has_header: bool = False  # whether one fault in those names spoils the whole file
    schema: Callable[["InputFile"], pa.Schema] | None = None  # gives its columns' types, if it stores them
    pieces: Callable[["InputFile", int], list["InputFile"]] | None = None  # cuts it into tasks of about so many bytes
    by_line: "Format | None" = None  # takes its place where each line is a title or a count
    compresses_itself: bool = False
    extra: Extra | None = None

    def lacks(self) -> str | None:
        """Returns advice if the extra that reads this format is not installed."""
        if not self.extra or find_spec(self.extra.module):
            return None
        return f"reading {self.name} needs the extra {self.extra.name}: pip install 'kpe-spark[{self.extra.name}]'"


@dataclass(frozen=True)
class InputFile:
    """This is a file, or a piece of one: its `row_groups`, or the lines that begin from byte `start` up to `end`."""

    location: Location
    name: str  # its path below the input
    size: int
    start: int = 0
    end: int | None = None
    format: Format | None = None
    encoding: str = "utf-8"  # as the codecs name it
    row_groups: range | None = None

    @property
    def compression(self) -> str | None:
        suffix = posixpath.splitext(self.name.lower())[1]
        return suffix if suffix in _DECOMPRESSORS else None

    @property
    def suffix(self) -> str:
        """The suffix is in lower case, and stands before that of any compression."""
        return posixpath.splitext(self.name.lower().removesuffix(self.compression or ""))[1]

    @property
    def is_one_document(self) -> bool:
        return bool(self.format and self.format.content)

    @property
    def text_bytes(self) -> int:
        """Estimates how much text the file has, for sharing out work."""
        stored = min(self.size, self.end or self.size) - self.start
        return stored * (_USUAL_EXPANSION if self.compression or (self.format and self.format.compresses_itself) else 1)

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

    def read_whole(self, most: int) -> bytes | Unreadable:
        """Returns the bytes of a file that names its own encoding, unless it is empty or has more than `most`."""
        with self.open() as stream:
            if self.size > most or len(content := stream.read(most + 1)) > most:
                return Unreadable(f"larger than the limit of {most:,} bytes")
        return content or Unreadable("the file is empty")
