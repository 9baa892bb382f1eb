"""A clitic is an ending with an apostrophe that is a token of its own. Each language lists those that it has."""

from functools import cache

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper
from kpe_spark.text.characters import MARK

LONGEST_CLITIC = 6
# A clitic's row has its letters before the apostrophe, its length from there on, and its spelling in each case.
BEFORE, LENGTH, _LOWER, _UPPER = 0, 1, 2, 2 + LONGEST_CLITIC


@cache
def clitic_table(clitics: tuple[str, ...]) -> Array:
    table = np.zeros((len(clitics), _UPPER + LONGEST_CLITIC), np.int32)
    for row, clitic in zip(table, clitics, strict=True):
        if len(clitic) > LONGEST_CLITIC:  # the tokeniser looks no further, and checks no bounds
            raise ValueError(f"The clitic {clitic!r} has more than {LONGEST_CLITIC} characters.")
        if clitic.endswith("'"):
            raise ValueError(f"The clitic {clitic!r} is no ending, as no letter follows its apostrophe.")
        row[BEFORE], row[LENGTH] = clitic.index("'"), len(clitic) - clitic.index("'")
        for column, spelling in ((_LOWER, clitic), (_UPPER, clitic.upper())):
            row[column : column + len(clitic)] = list(map(ord, spelling))
    return table


@helper
def clitic_at(chars: Array, classes: Array, at: int, clitics: Array) -> int:
    """Returns the row of the clitic whose apostrophe stands at `at`, or -1."""
    for row in range(len(clitics)):
        start, end = at - clitics[row, BEFORE], at + clitics[row, LENGTH]
        fits = classes[end] > MARK and (start == at or classes[start - 1] <= MARK)
        for place in range(end - start if fits else 0):
            char = chars[start + place]
            fits &= (
                (start + place == at) | (char == clitics[row, _LOWER + place]) | (char == clitics[row, _UPPER + place])
            )
        if fits:
            return row
    return -1
