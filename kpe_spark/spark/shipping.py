"""This module gets tables and models to workers.

A broadcast is copied into every Python worker. Large arrays go as files instead, which the workers of an executor
map into memory and so share.
"""

import gc
import io
import os
import pickle
import tempfile
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

import numpy as np
from pyspark import Broadcast, SparkContext, SparkFiles

from kpe_spark.store.manifest import fingerprint

MAPPED_BYTES = 4 << 20

Value = TypeVar("Value")

_loaded: dict[str, Any] = {}  # a worker lives across tasks, and keeps the last value


@dataclass(frozen=True)
class Shipped(Generic[Value]):
    digest: str
    pickled: Broadcast[bytes]

    def get(self) -> Value:
        if self.digest not in _loaded:
            _loaded.clear()
            gc.unfreeze()  # so that the last value can go
            freeze_loaded.cache_clear()
            _loaded[self.digest] = _MappingUnpickler(io.BytesIO(self.pickled.value)).load()
        value: Value = _loaded[self.digest]
        return value


def ship(context: SparkContext, value: Value) -> Shipped[Value]:
    file = io.BytesIO()
    _FilingPickler(file, context).dump(value)
    return Shipped(fingerprint(file.getvalue()), context.broadcast(file.getvalue()))


@cache
def freeze_loaded() -> None:
    """Hides loaded objects from the collector at the end of a task.

    Spark collects after each, and would walk all of numba's objects every time.
    """
    gc.collect()
    gc.freeze()


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    """Returns a folder that lasts as long as the process, since an executor that joins later fetches every file ever
    added.
    """
    return tempfile.TemporaryDirectory(prefix="kpe-")


class _FilingPickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, context: SparkContext) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._context = context

    def persistent_id(self, value: Any) -> str | None:
        if not isinstance(value, np.ndarray) or value.nbytes < MAPPED_BYTES:
            return None
        # Spark knows files by name alone, so the name must follow the content.
        name = f"kpe-{fingerprint(np.ascontiguousarray(value), f'{value.dtype}{value.shape}'.encode())}.npy"
        path = os.path.join(_folder().name, name)
        if not os.path.exists(path):
            np.save(path, value)
        self._context.addFile(path)
        return name


class _MappingUnpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> Any:
        return np.load(SparkFiles.get(name), mmap_mode="r")
