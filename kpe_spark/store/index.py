"""An index is a set of immutable runs, each published by one manifest.

There is no lock. Each run writes a folder of its own, and of the runs that began from one manifest, only the first to
finish is published. That takes a listing and the rename of one file, which object stores have too.
"""

import re
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from kpe_spark.errors import InputError, OutputError
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import Manifest, as_json, parse_manifest

DOCUMENTS, RETIRED, COUNTS = LAYER_PARTS = ("documents", "retired", "counts")
TABLE = "idf"
MANIFESTS, RUNS, LOGS, SUMMARY = "manifests", "runs", "logs", "_summary.json"

_RUN_NAME = re.compile(r"\d{8}-[0-9a-f]{8}")
_PUBLISHED, _PENDING, _STARTED = ".json", ".pending", "_started"
_ABANDONED_SECONDS = 12 * 3600
_LONGEST_HISTORY = 1000


class Overtaken(OutputError):
    def __init__(self, root: Location) -> None:
        super().__init__(f"Another run changed {root} meanwhile, so this one published nothing. Run it again.")


@dataclass(frozen=True)
class Snapshot:
    """A snapshot is the index as one run left it.

    Its layers stand oldest first, and each retires rows of those before.
    """

    root: Location
    manifest: Manifest

    @property
    def number(self) -> int:
        return int(self.manifest["run"])

    @property
    def layers(self) -> list[str]:
        return [layer["name"] for layer in self.manifest["layers"]]

    @property
    def stored_bytes(self) -> int:
        return sum(size for layer in self.manifest["layers"] for size in layer["bytes"].values())

    @property
    def table(self) -> Location:
        return self.root / RUNS / self.layers[-1] / TABLE

    def folders(self, part: str) -> list[Location]:
        """Returns a folder for each layer. A lost file is an error here, since Parquet readers would not notice it."""
        folders = [self.root / RUNS / name / part for name in self.layers]
        for folder, layer in zip(folders, self.manifest["layers"], strict=True):
            if (found := folder.parquet_bytes()) != (written := layer["bytes"][part]):
                raise InputError(f"The index is damaged: {folder} has {found:,} bytes of Parquet, not {written:,}.")
        return folders


@dataclass(frozen=True)
class Run:
    store: "Store"
    number: int
    name: str

    @property
    def folder(self) -> Location:
        return self.store.root / RUNS / self.name

    def history(self, base: Snapshot | None) -> list[str]:
        """Returns the names of the latest runs that led to this one. A number alone would recur after a restore."""
        return [*(base.manifest["history"] if base else []), self.name][-_LONGEST_HISTORY:]

    def publish(self, manifest: Manifest) -> None:
        """Publishes the run. Of two runs here at once, the later finds the other's pending manifest and removes it, or
        finds it done.
        """
        manifests = self.store.root / MANIFESTS
        pending = manifests / (self.name + _PENDING)
        pending.write_bytes(as_json(manifest))
        for other in self.store.named(_PENDING):
            if other != self.name and run_number(other) <= self.number:
                (manifests / (other + _PENDING)).remove()
        if self.is_overtaken():
            raise Overtaken(self.store.root)
        try:
            pending.move_to(manifests / (self.name + _PUBLISHED))
        except FileNotFoundError:
            raise Overtaken(self.store.root) from None

    def is_overtaken(self) -> bool:
        rivals = [name for name in self.store.named(_PUBLISHED) if run_number(name) >= self.number]
        return self.name not in rivals and (bool(rivals) or not (self.folder / _STARTED).exists())

    def discard(self) -> None:
        """Deletes the run, unless it is published or a later run may be built on it.

        The first two steps stop it being published.
        """
        (self.folder / _STARTED).remove()
        (self.store.root / MANIFESTS / (self.name + _PENDING)).remove()
        if self.name not in self.store.named(_PUBLISHED) and self.name not in self.store.layers_in_use():
            self.folder.remove()


@dataclass(frozen=True)
class Store:
    root: Location

    def exists(self) -> bool:
        return self.root.is_folder() and (self.root / MANIFESTS).is_folder()

    def create(self) -> None:
        """Makes the index's folder, unless it exists. A folder of anything else is left alone."""
        if self.root.exists() and not self.root.is_folder():
            raise OutputError(f"{self.root} is a file. Choose a folder for the index.")
        found = {name for name in self.root.names() if not name.startswith((".", SUMMARY))} - {"lost+found"}
        if found and (MANIFESTS not in found or not (self.named(_PUBLISHED) or found <= {MANIFESTS, RUNS, LOGS})):
            raise OutputError(f"{self.root} exists and is not an index of kpe. Choose a new or empty folder.")
        (self.root / MANIFESTS).make_folder()

    def named(self, suffix: str) -> list[str]:
        """Returns the runs whose manifest has this suffix, oldest first."""
        names = (name.removesuffix(suffix) for name in (self.root / MANIFESTS).names() if name.endswith(suffix))
        return list(filter(_RUN_NAME.fullmatch, names))

    def snapshots(self, newest: int | None = None) -> list[Snapshot]:
        names = self.named(_PUBLISHED)
        files = [self.root / MANIFESTS / (name + _PUBLISHED) for name in names[-(newest or 0) :]]
        try:
            return [Snapshot(self.root, parse_manifest(file, self.root, ("index",))) for file in files]
        except OSError as error:
            if self.named(_PUBLISHED) != names:  # a run has published a newer one, and removed this
                return self.snapshots(newest)
            raise InputError(f"Cannot read the index {self.root}: {error}") from error

    def current(self) -> Snapshot | None:
        return next(iter(self.snapshots(1)), None)

    def require_current(self) -> Snapshot:
        if not self.exists():
            raise InputError(f"{self.root} is not an index. kpe index makes one.")
        if not (current := self.current()):
            raise InputError(f"The index {self.root} has no finished run yet.")
        return current

    def layers_in_use(self) -> set[str]:
        return {name for snapshot in self.snapshots() for name in snapshot.layers}

    @contextmanager
    def new_run(self, base: Snapshot | None) -> Iterator[Run]:
        """Yields a run to follow `base`. Its folder is removed unless it gets published."""
        number = base.number + 1 if base else 1
        run = Run(self, number, f"{number:08}-{uuid.uuid4().hex[:8]}")
        try:
            run.folder.make_folder()
            (run.folder / _STARTED).write_bytes(b"")
            yield run
        except Exception as error:
            if any(run_number(name) >= number and name != run.name for name in self.named(_PUBLISHED)):
                raise Overtaken(self.root) from error  # which may have removed files under this one
            raise
        finally:
            with suppress(OSError):  # a later run removes what is left
                run.discard()

    def discard_unfinished(self) -> None:
        """Deletes the runs that are not published. Those that are still running will fail."""
        for name in filter(_RUN_NAME.fullmatch, (self.root / RUNS).names()):
            Run(self, run_number(name), name).discard()

    def remove_old(self, keep: int) -> None:
        """Deletes all but the newest `keep` runs and the layers under them, and what unfinished runs have left."""
        published = self.named(_PUBLISHED)
        for name in published[:-keep]:
            (self.root / MANIFESTS / (name + _PUBLISHED)).remove()
        in_use = self.layers_in_use()
        for name in filter(_RUN_NAME.fullmatch, (self.root / RUNS).names()):
            run = Run(self, run_number(name), name)
            too_late = bool(published) and run.number <= run_number(published[-1])
            with suppress(OSError):  # an overtaken run may still be writing there
                if name not in in_use and (too_late or _idle_seconds(run.folder) > _ABANDONED_SECONDS):
                    run.discard()
                elif too_late and name not in published[-keep:]:
                    (run.folder / TABLE).remove()


def run_number(name: str) -> int:
    return int(name.partition("-")[0])


def _idle_seconds(folder: Location) -> float:
    times = [entry.mtime_ns / 1e9 for entry in folder.entries(recursive=True) if entry.is_file]
    return time.time() - max(times, default=time.time())
