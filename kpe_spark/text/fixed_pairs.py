"""A fixed pair is two words that are one token, because a stop word in it would otherwise cut a term."""

from functools import cache

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper, kernel
from kpe_spark.text.strings import Strings

_GAPS = tuple(map(ord, " \n\u00a0"))
_SPACE, _SMALL_A, _LOWER_CASE_BIT = ord(" "), ord("a"), 32


def join_fixed_pairs(chars: Array, start: Array, end: Array, listed: tuple[str, ...]) -> int:
    """Joins tokens in place, and returns how many there then are."""
    lengths, pairs = _tables(listed)
    return _join(chars, start, end, lengths, pairs.chars, pairs.start, pairs.end)


@cache
def _tables(listed: tuple[str, ...]) -> tuple[Array, Strings]:
    """The first table has, for each first letter and length of first word, a bit for each length of second word."""
    lengths = np.zeros((32, 32), np.int64)
    for first, second in map(str.split, listed):
        lengths[ord(first[0]) % 32, len(first)] |= 1 << len(second)
    return lengths, Strings.of(listed)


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
