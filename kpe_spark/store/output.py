"""A job writes beside its output folder and renames when all is written, so that nothing is ever half replaced."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from kpe_spark.errors import OutputError
from kpe_spark.store.locations import STAGING_MARK, Location, PathLike
from kpe_spark.store.manifest import MANIFEST, Manifest, write_manifest

REJECTS = "_rejects"
_OBJECT_STORES = ("s3", "gcs", "abfs")  # these cannot rename a folder


@dataclass(frozen=True)
class Output:
    target: Location
    overwrite: bool

    @classmethod
    def checked(cls, path: PathLike, overwrite: bool, inputs: Sequence[PathLike]) -> "Output":
        """Returns an output that may be written. `inputs` is all that the job reads: documents, tables and model."""
        output = cls(Location.of(path).resolved(), overwrite)
        for given in inputs:
            if output.target.holds(Location.of(given).resolved()):
                raise OutputError(f"The output {output.target} would replace the input {given}. Choose another folder.")
        output.check()
        return output

    def check(self) -> None:
        target = self.target
        try:
            if not target.exists() or (target.is_folder() and not target.entries()):
                return
        except OSError as error:
            raise OutputError(f"Cannot write to {target}: {error}") from error
        if not target.is_folder() or not (target / MANIFEST).exists():
            raise OutputError(
                f"{target} exists and is not an output of kpe, so even --overwrite leaves it. Choose another folder."
            )
        if not self.overwrite:
            raise OutputError(f"{target} exists. Pass --overwrite to replace it.")

    @contextmanager
    def staging(self) -> Iterator["Staging"]:
        root = self.target.parent / f"{self.target.name}{STAGING_MARK}{uuid.uuid4().hex[:8]}"
        try:
            root.make_folder()
        except OSError as error:
            raise OutputError(f"Cannot write beside {self.target}: {error}") from error
        staging = Staging(self, root)
        try:
            yield staging
        finally:
            if staging.replaced.exists() and not self.target.exists():  # stopped between the two renames
                _move_folder(staging.replaced, self.target)
            root.remove()


@dataclass(frozen=True)
class Staging:
    output: Output
    root: Location

    @property
    def folder(self) -> Location:
        """This folder will become the output."""
        return self.root / "output"

    @property
    def scratch(self) -> Location:
        return self.root / "scratch"

    @property
    def replaced(self) -> Location:
        return self.root / "replaced"

    def publish(self, manifest: Manifest) -> None:
        target = self.output.target
        self.output.check()  # another job may have written there meanwhile
        try:
            write_manifest(self.folder, manifest)
            if target.exists():
                _move_folder(target, self.replaced)
            _move_folder(self.folder, target)
        except OSError as error:
            raise OutputError(f"Cannot move the result to {target}: {error}") from error


def _move_folder(source: Location, target: Location) -> None:
    if source.filesystem.type_name not in _OBJECT_STORES:
        source.move_to(target)
        return
    # File by file. Neither folder has a manifest while it lacks a file.
    files = {entry.path[len(source.path) + 1 :] for entry in source.entries(recursive=True) if entry.is_file}
    manifest = (source / MANIFEST).read_bytes() if MANIFEST in files else None
    (source / MANIFEST).remove()
    for name in files - {MANIFEST}:
        (source / name).move_to(target / name)
    if manifest:
        (target / MANIFEST).write_bytes(manifest)
    source.remove()
