"""The default tagger, model and tables. scripts/build/bundled.py makes them; docs/model-card.md gives their terms."""

import io
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray


def read(name: str) -> bytes:
    # Not a path beside __file__: the package may sit in a zip given to --py-files.
    return files(__name__).joinpath(name).read_bytes()


def arrays(name: str) -> dict[str, NDArray[Any]]:
    return dict(np.load(io.BytesIO(read(name)), allow_pickle=False))
