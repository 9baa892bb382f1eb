"""Every trained method stores arrays in `model.npz`, and in its manifest the settings that explain them."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from kpe_spark.bundled import Asset
from kpe_spark.errors import InputError
from kpe_spark.kernels.arrays import Array
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import fingerprint, read_manifest

MODEL_FILE = "model.npz"


class StoredModel(NamedTuple):
    settings: dict[str, Any]
    arrays: dict[str, Array]

    @property
    def fingerprint(self) -> str:
        names = json.dumps([self.settings, list(self.arrays)]).encode()
        return fingerprint(names, *map(np.ascontiguousarray, self.arrays.values()))

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        arrays: dict[str, Any] = self.arrays
        np.savez_compressed(file, **arrays)
        return file.getvalue()


@contextmanager
def opened_model(folder: Location) -> Iterator[tuple[StoredModel, dict[str, Any]]]:
    """Yields the model and its fingerprints.

    What goes wrong while the caller makes sense of the model is reported as damage too.
    """
    manifest = read_manifest(folder, ("model",))
    try:
        arrays = np.load(io.BytesIO((folder / MODEL_FILE).read_bytes()), allow_pickle=False)
        yield StoredModel(manifest["settings"], dict(arrays)), manifest["fingerprints"]
    except UnknownToThisRelease as error:
        raise InputError(f"The model in {folder} uses {error}, which this release lacks. Upgrade kpe-spark.") from None
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"The model in {folder} is damaged: {error}") from error


class UnknownToThisRelease(Exception):
    """Names a method or feature."""


def bundled_model(method: str) -> StoredModel:
    return StoredModel(Asset(method).manifest()["settings"], Asset(method).arrays())
