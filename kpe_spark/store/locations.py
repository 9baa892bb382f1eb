"""This module reaches paths and URIs through Arrow's file systems."""

import os
import posixpath
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from kpe_spark.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]

STAGING_MARK = ".kpe-incomplete-"  # in the name of a folder that a job is still writing


@dataclass(frozen=True)
class Location:
    """A location is a file or folder.

    A path with no scheme is on the local file system, whatever Hadoop's default is.
    """

    path: str
    prefix: str  # what Hadoop wants before the path: "file://", "hdfs://host:8020", "s3a://"
    filesystem: fs.FileSystem = field(compare=False)

    @classmethod
    def of(cls, given: PathLike) -> "Location":
        name = os.fspath(given)
        scheme, separator, rest = name.partition("://")
        if not separator:
            return cls(os.path.abspath(os.path.expanduser(name)), "file://", fs.LocalFileSystem())
        try:
            filesystem, path = fs.FileSystem.from_uri(f"{'s3' if scheme == 's3a' else scheme}://{rest}")
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"Cannot open {name}: {error}") from error
        authority = rest.partition("/")[0] if path.startswith("/") else ""
        return cls(path.rstrip("/") or "/", f"{scheme}://{authority}", filesystem)

    def __str__(self) -> str:
        return self.path if self.is_local else self.uri

    def __truediv__(self, name: str) -> "Location":
        return self.at(posixpath.join(self.path, name))

    def at(self, path: str) -> "Location":
        return replace(self, path=path)

    @property
    def is_local(self) -> bool:
        return self.prefix == "file://"

    @property
    def uri(self) -> str:
        return self.prefix + self.path

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def parent(self) -> "Location":
        return self.at(posixpath.dirname(self.path))

    def resolved(self) -> "Location":
        return self.at(os.path.realpath(self.path)) if self.is_local else self

    def holds(self, other: "Location") -> bool:
        """Tells whether `other` is this, or lies below it."""
        return self.prefix == other.prefix and (other.path + "/").startswith(self.path.rstrip("/") + "/")

    def info(self) -> fs.FileInfo:
        return self.filesystem.get_file_info(self.path)

    def exists(self) -> bool:
        return bool(self.info().type != fs.FileType.NotFound)

    def is_folder(self) -> bool:
        return bool(self.info().type == fs.FileType.Directory)

    def entries(self, recursive: bool = False) -> list[fs.FileInfo]:
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, recursive=recursive))
        return sorted(found, key=lambda info: info.path)

    def names(self) -> list[str]:
        """Returns the names of what the folder holds, or none if it does not exist."""
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True))
        return sorted(info.base_name for info in found)

    def parquet_files(self) -> list[fs.FileInfo]:
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True))
        return sorted((info for info in found if info.extension == "parquet"), key=lambda info: info.path)

    def parquet_bytes(self) -> int:
        return sum(info.size for info in self.parquet_files())

    def parquet_batches(self, columns: Sequence[str], size: int = 65_536) -> Iterator[pa.RecordBatch]:
        """Yields the rows of a Parquet folder that kpe wrote."""
        for file in (self.at(entry.path) for entry in self.parquet_files()):
            try:
                with file.open() as stream:
                    for rows in pq.ParquetFile(stream).iter_batches(size, columns=columns):
                        yield rows.select(columns)
            except (OSError, pa.ArrowException, KeyError) as error:
                raise InputError(f"{file} is damaged, or cannot be read: {error}") from error

    def make_folder(self) -> None:
        self.filesystem.create_dir(self.path)

    def remove(self) -> None:
        """Deletes the file or folder. It is no error if it has already gone."""
        with suppress(FileNotFoundError):
            (self.filesystem.delete_dir if self.is_folder() else self.filesystem.delete_file)(self.path)

    def move_to(self, target: "Location") -> None:
        self.filesystem.move(self.path, target.path)

    def open(self) -> pa.NativeFile:
        """Opens the file as it is stored, with random access."""
        return self.filesystem.open_input_file(self.path)

    def read_bytes(self) -> bytes:
        with self.open() as file:
            return bytes(file.read())

    def write_bytes(self, content: bytes) -> None:
        with self.filesystem.open_output_stream(self.path, compression=None) as file:
            file.write(content)

    def replace_bytes(self, content: bytes) -> None:
        """Replaces the file's content, so that a reader never sees half of it."""
        draft = self.parent / f".{self.name}.{uuid.uuid4().hex[:8]}"
        try:
            if not self.parent.exists():
                self.parent.make_folder()
            draft.write_bytes(content)
            draft.move_to(self)
        finally:
            draft.remove()
