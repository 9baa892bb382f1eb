"""Endings that are tokens of their own: 's, 'd, 'm, 're, 've, 'll and n't."""

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper
from kpe_spark.text.characters import MARK

_S, _D, _M, _T, _N, _R, _V, _E, _L = map(ord, "sdmtnrvel")
_LOWER_CASE_BIT = 32


@helper
def clitic_length(chars: Array, classes: Array, at: int) -> int:
    """The length of the ending that starts with the apostrophe at `at`, or 0."""
    first, second = chars[at + 1] | _LOWER_CASE_BIT, chars[at + 2] | _LOWER_CASE_BIT
    if classes[at + 2] > MARK:
        negation = first == _T and chars[at - 1] | _LOWER_CASE_BIT == _N and classes[at - 2] <= MARK
        return 2 if first in (_S, _D, _M) or negation else 0
    return 3 if classes[at + 3] > MARK and ((first in (_R, _V) and second == _E) or first == second == _L) else 0
