"""This package holds the default models, and in a folder for each language its tagger and tables.

scripts/build/bundled.py makes them, and docs/model-card.md gives their terms.
"""

import hashlib
import io
import json
import posixpath
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Asset:
    """An asset names arrays in `NAME.npz`, which `NAME.json` may describe. Workers read them from their own package."""

    name: str
    package: str = __name__

    def file(self, suffix: str) -> Traversable:
        # The package may sit in a zip given to --py-files, so a path beside __file__ would not do.
        return files(self.package).joinpath(*f"{self.name}{suffix}".split("/"))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return dict(np.load(io.BytesIO(self.file(".npz").read_bytes()), allow_pickle=False))

    def manifest(self) -> dict[str, Any]:
        return dict(json.loads(self.file(".json").read_bytes()))

    @property
    def fingerprint(self) -> str:
        return _fingerprint(self)

    def earlier(self, fingerprint: str) -> "Asset":
        """Returns the place where a released version of this asset is kept once it has been rebuilt."""
        folder, name = posixpath.split(self.name)
        return replace(self, name=posixpath.join(folder, "earlier", f"{name}-{fingerprint}"))

    def with_fingerprint(self, fingerprint: str) -> "Asset | None":
        """Returns this asset or an earlier version of it, if the package has one with that fingerprint."""
        if fingerprint == self.fingerprint:
            return self
        return kept if fingerprint.isalnum() and (kept := self.earlier(fingerprint)).file(".npz").is_file() else None


@cache
def _fingerprint(asset: Asset) -> str:
    return hashlib.sha256(asset.file(".npz").read_bytes()).hexdigest()[:16]
