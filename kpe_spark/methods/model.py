"""A ranker's model and its files: `model.npz` with the arrays, and a manifest that names the features."""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from kpe_spark import bundled
from kpe_spark.arrays import Array
from kpe_spark.errors import InputError
from kpe_spark.features.matrix import feature_names
from kpe_spark.manifest import Manifest, fingerprint, read_manifest
from kpe_spark.methods.network import fit_together
from kpe_spark.storage import Location
from kpe_spark.tables.lookup import Lookup

MODEL_FILE = "model.npz"


@dataclass(frozen=True)
class Model:
    features: tuple[str, ...]
    layers: tuple[Array, ...]
    keyphrase_counts: Lookup

    @property
    def fingerprint(self) -> str:
        counts = self.keyphrase_counts
        return fingerprint(" ".join(self.features).encode(), *self.layers, counts.hashes, counts.counts)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        layers: dict[str, Any] = {f"layer_{index}": layer for index, layer in enumerate(self.layers)}
        np.savez_compressed(file, keyphrase_counts=self.keyphrase_counts.packed(), **layers)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, manifest: Manifest, content: bytes) -> "Model":
        arrays = np.load(io.BytesIO(content), allow_pickle=False)
        layers = tuple(np.ascontiguousarray(arrays[f"layer_{index}"]) for index in range(len(arrays.files) - 1))
        model = cls(tuple(manifest["settings"]["features"]), layers, Lookup.unpack(arrays["keyphrase_counts"]))
        if not fit_together(layers, len(model.features)):
            raise ValueError("its layers do not fit its features")
        return model


def load_model(folder: Location) -> Model:
    manifest = read_manifest(folder, ("model",))
    try:
        model = Model.from_bytes(manifest, (folder / MODEL_FILE).read_bytes())
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"The model in {folder} is damaged: {error}") from error
    if unknown := sorted(set(model.features) - set(feature_names())):
        raise InputError(
            f"The model in {folder} uses features that this release lacks ({unknown[0]}). Upgrade kpe-spark."
        )
    return model


@cache
def bundled_model() -> Model:
    return Model.from_bytes(json.loads(bundled.read("ranker.json")), bundled.read("ranker.npz"))
