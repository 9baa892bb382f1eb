"""This package holds the default models, and in a folder for each language its tagger and tables.

scripts/build/bundled.py makes them, and docs/model-card.md gives their terms.
"""

import hashlib
import io
import json
from dataclasses import dataclass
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


@cache
def _fingerprint(asset: Asset) -> str:
    return hashlib.sha256(asset.file(".npz").read_bytes()).hexdigest()[:16]
