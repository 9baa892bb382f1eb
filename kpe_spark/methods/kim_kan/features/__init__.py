"""Kim & Kan's features have their names from the paper. Each is one function, in a file for its section."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kpe_spark.features.scale import Scale
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.kim_kan.features import document_cohesion as document
from kpe_spark.methods.kim_kan.features import form
from kpe_spark.methods.kim_kan.features import keyphrase_cohesion as keyphrase
from kpe_spark.methods.kim_kan.features import term_cohesion as term
from kpe_spark.methods.kim_kan.features.evidence import KEY_SECTIONS, Evidence


class Feature(NamedTuple):
    function: Callable[[Evidence], Array]
    scale: Scale = Scale.RISING
    columns: int = 1
    table: str | None = None  # the kind that it reads


FEATURES = {
    "F1a": Feature(document.f1a, table="idf"),
    "F1b": Feature(document.f1b, table="idf"),
    "F1c": Feature(document.f1c),
    "F1d": Feature(document.f1d, table="idf"),
    "F1e": Feature(document.f1e),
    "F1f": Feature(document.f1f, table="ngram-counts"),
    "F2": Feature(document.f2, Scale.FALLING),
    "F3": Feature(document.f3, columns=len(KEY_SECTIONS) - 1),
    "F4a": Feature(document.f4a),
    "F4b": Feature(document.f4b, columns=len(KEY_SECTIONS)),
    "F4c": Feature(document.f4c),
    "F4d": Feature(document.f4d),
    "F5": Feature(document.f5),
    "F6": Feature(keyphrase.f6),
    "F7a": Feature(keyphrase.f7a, table="titles"),
    "F7b": Feature(keyphrase.f7b, table="titles"),
    "F8": Feature(keyphrase.f8, table="idf"),
    "F9a": Feature(term.f9a),
    "F9b": Feature(term.f9b),
    "F9c": Feature(term.f9c),
    "F9d": Feature(term.f9d),
    "F10": Feature(form.f10),
    "F11": Feature(form.f11, Scale.CATEGORY),
    "F12": Feature(form.f12, Scale.CATEGORY),
    "F13": Feature(form.f13),
}


def column_names(features: Sequence[str]) -> list[str]:
    """Returns, for each row of `feature_matrix`, the feature that it belongs to."""
    return [name for name in features for _ in range(FEATURES[name].columns)]


def feature_matrix(evidence: Evidence, features: Sequence[str]) -> Array:
    """Returns rows of float32, with a column for each candidate."""
    return np.vstack([FEATURES[name].function(evidence) for name in features], dtype=np.float32)
