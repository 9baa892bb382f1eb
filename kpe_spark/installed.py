"""Digests of the installed package, which tell one state of it from another."""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable


@cache
def source_digest(*names: str) -> str:
    """Of the code and models in these files and folders, or with none in the whole package."""
    package, digest = files("kpe_spark"), hashlib.sha256()
    for entry in [package / name for name in names] or [package]:
        for content in _contents(entry):
            digest.update(content)
    return digest.hexdigest()[:16]


def _contents(entry: Traversable) -> Iterator[bytes]:
    if entry.is_dir():
        for child in sorted(entry.iterdir(), key=lambda child: child.name):
            yield from _contents(child)
    elif entry.name.endswith((".py", ".npz", ".json")):
        yield entry.read_bytes()
