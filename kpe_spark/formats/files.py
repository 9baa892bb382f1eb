"""This module says what an input file is, and what a format must tell of itself to read one."""

import bz2
import gzip
import io
import lzma
import posixpath
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import IO, Any, NamedTuple
from urllib.parse import unquote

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
_HEAD_BYTES = 8192
_STAMPED_BYTES = 1 << 16
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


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
    recognises: Callable[[str], bool] | None = None  # knows a file by its first lines
    tells_columns: bool = False  # whether its `content` may have columns
    vague: bool = False  # whether a file with its suffix may be of a format that another recognises

    def lacks(self) -> str | None:
        """Returns advice if the extra that reads this format is not installed."""
        if not self.extra or find_spec(self.extra.module):
            return None
        return f"reading {self.name} needs the extra {self.extra.name}: pip install 'kpe-spark[{self.extra.name}]'"


class Stamp(NamedTuple):
    """A stamp tells a file from one that has replaced it. Lines that are only appended leave it valid."""

    size: int
    checksum: int

    @classmethod
    def of(cls, stream: pa.NativeFile, size: int | None = None) -> "Stamp":
        size = stream.size() if size is None else min(size, stream.size())
        length = min(size, _STAMPED_BYTES)
        return cls(size, zlib.crc32(stream.read_at(length, 0) + stream.read_at(length, size - length)))

    def require(self, stream: pa.NativeFile) -> None:
        if self != Stamp.of(stream, self.size):
            raise OSError("it was changed while the job ran")


class TablePart(NamedTuple):
    """This is what a table's log says of one of its Parquet files."""

    cells: tuple[tuple[str, Any], ...] = ()  # the values of its partition
    columns: tuple[tuple[str, str], ...] = ()  # the name of each column in the file, and in the table
    kept_rows: bytes | None = None  # a bit for each row, from the lowest; rows past the last bit are kept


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
    stamp: "Stamp | None" = None  # of the file as it was when it was cut into pieces
    fault: str | None = None  # why it could not even be listed
    part: TablePart | None = None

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
    def partition(self) -> dict[str, Any]:
        """Returns the columns that folders such as year=2020 give the file's records."""
        if self.part:
            return dict(self.part.cells)
        pairs = (map(unquote, folder.split("=", 1)) for folder in self.name.split("/")[:-1] if "=" in folder)
        return {
            name: int(value) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value) else None if value == _HIVE_NULL else value
            for name, value in pairs
        }

    @property
    def text_bytes(self) -> int:
        """Estimates how much text the file has, for sharing out work."""
        stored = min(self.size, self.end or self.size) - self.start
        return stored * (_USUAL_EXPANSION if self.compression or (self.format and self.format.compresses_itself) else 1)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.location.open() as file:
            if self.stamp:
                self.stamp.require(file)
                file.seek(0)
            yield _DECOMPRESSORS[self.compression](file) if self.compression else io.BufferedReader(file, 1 << 16)

    @contextmanager
    def open_as_utf8(self) -> Iterator[IO[bytes]]:
        with self.open() as stream:
            if self.encoding == "utf-8":
                yield stream
            else:
                yield io.BufferedReader(pa.transcoding_input_stream(pa.PythonFile(stream, "r"), self.encoding, "utf-8"))

    def head(self) -> str:
        """Returns the first lines, with a surrogate for each byte that does not decode."""
        with self.open_as_utf8() as stream:
            return stream.read(_HEAD_BYTES).decode("utf-8-sig", "surrogateescape")

    def read_whole(self, most: int) -> bytes | Unreadable:
        """Returns the bytes of a file that names its own encoding, unless it is empty or has more than `most`."""
        with self.open() as stream:
            if self.size > most or len(content := stream.read(most + 1)) > most:
                return Unreadable(f"larger than the limit of {most:,} bytes")
        return content or Unreadable("the file is empty")
