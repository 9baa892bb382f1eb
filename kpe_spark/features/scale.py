"""This module tells what a feature's values mean, which a classifier must be told."""

from enum import Enum, auto

import numpy as np

from kpe_spark.kernels.arrays import Array

_BASE = 27  # more than the tags, and than the suffixes
_MODULUS = (1 << 24) - 3  # float32 holds whole numbers up to here; sequences of up to five are below it


class Scale(Enum):
    RISING = auto()  # more is better
    FALLING = auto()
    CATEGORY = auto()


def sequence_category(of_token: Array, first: Array, length: Array) -> Array:
    """Returns the values of each span's tokens, as the digits of one number."""
    code = np.zeros(len(first), np.int64)
    for place in range(length.max(initial=0)):
        longer = length > place
        code[longer] = (code[longer] * _BASE + of_token[first[longer] + place] + 1) % _MODULUS
    return code
