"""Pairs of words that are one token, as a stop word in them would otherwise cut a term: "in vitro fertilisation"."""

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper, kernel
from kpe_spark.text.strings import Strings

# A small letter stands for either case, and a capital for itself.
_LISTED = [
    *(f"in {word}" for word in "vitro vivo situ silico utero vacuo operando planta".split()),
    *(f"{word} I" for word in "type class phase stage grade group complex photosystem war".split()),
    *("a priori", "a posteriori", "per capita", "down syndrome"),
]
_PAIRS = Strings.of(_LISTED)
_GAPS = tuple(map(ord, " \n\u00a0"))
_SPACE, _SMALL_A, _LOWER_CASE_BIT = ord(" "), ord("a"), 32


def _lengths_by_initial() -> Array:
    """For each first letter and length of first word, a bit for each length of second word."""
    lengths = np.zeros((32, 32), np.int64)
    for first, second in map(str.split, _LISTED):
        lengths[ord(first[0]) % 32, len(first)] |= 1 << len(second)
    return lengths


_LENGTHS = _lengths_by_initial()


def join_fixed_pairs(chars: Array, start: Array, end: Array) -> int:
    """Joins tokens in place, and returns how many there then are."""
    return _join(chars, start, end, _LENGTHS, _PAIRS.chars, _PAIRS.start, _PAIRS.end)


@kernel
def _join(chars: Array, start: Array, end: Array, lengths: Array, pairs: Array, begins: Array, ends: Array) -> int:
    count = token = 0
    while token < len(start):
        first, last = start[token], end[token]
        token += 1
        if token < len(start) and start[token] == last + 1:
            possible = lengths[chars[first] % 32, min(last - first, 31)] >> min(end[token] - start[token], 31) & 1
            if possible and _is_listed(chars[first : end[token]], pairs, begins, ends):
                last = end[token]
                token += 1
        start[count], end[count] = first, last
        count += 1
    return count


@helper
def _is_listed(text: Array, pairs: Array, begins: Array, ends: Array) -> bool:
    for pair in range(len(begins)):
        same = ends[pair] - begins[pair] == len(text)
        for at in range(len(text) if same else 0):
            char, wanted = text[at], pairs[begins[pair] + at]
            if wanted == _SPACE:
                same &= char in _GAPS
            else:
                same &= char == wanted or (wanted >= _SMALL_A and char | _LOWER_CASE_BIT == wanted)
        if same:
            return True
    return False
