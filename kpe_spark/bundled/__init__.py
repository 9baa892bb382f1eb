"""The default tagger, model and tables. scripts/rebuild_bundled.py makes them; docs/model-card.md gives their terms."""

import io
from importlib.resources import files

import numpy as np

from kpe_spark.arrays import Array


def read(name: str) -> bytes:
    # Not a path beside __file__: the package may sit in a zip given to --py-files.
    return files(__name__).joinpath(name).read_bytes()


def arrays(name: str) -> dict[str, Array]:
    return dict(np.load(io.BytesIO(read(name)), allow_pickle=False))
