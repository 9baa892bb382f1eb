"""These digests tell one state of the installed package from another."""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable


@cache
def source_digest(suffixes: tuple[str, ...] = (".py", ".npz", ".json")) -> str:
    """Returns a digest of the package's files of these types, which by default are its code and its models."""
    return folder_digest(files("kpe_spark"), suffixes)


def folder_digest(folder: Traversable, suffixes: tuple[str, ...]) -> str:
    """Returns a digest that changes when a file of these types is edited, added, removed or moved."""
    digest = hashlib.sha256()
    for path, file in _files(folder, suffixes, ""):
        digest.update(f"\0{path}\0".encode())
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _files(folder: Traversable, suffixes: tuple[str, ...], prefix: str) -> Iterator[tuple[str, Traversable]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.name.endswith(suffixes):
            yield prefix + entry.name, entry
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _files(entry, suffixes, f"{prefix}{entry.name}/")
