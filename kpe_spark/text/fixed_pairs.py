"""A fixed pair is two words that are one token, because a stop word in it would otherwise cut a term."""

from functools import cache

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper, kernel
from kpe_spark.text.strings import Strings

_GAPS = tuple(map(ord, " \n\u00a0"))
_SPACE = ord(" ")


def join_fixed_pairs(chars: Array, start: Array, end: Array, listed: tuple[str, ...]) -> int:
    """Joins tokens in place, and returns how many there then are."""
    return _join(chars, start, end, *_tables(listed))


@cache
def _tables(listed: tuple[str, ...]) -> tuple[Array, Strings, Array]:
    """Returns a bit for each length of second word, by first letter and length of first; the pairs; their capitals."""
    lengths = np.zeros((32, 32), np.int64)
    for first, second in map(str.split, listed):
        for initial in (first[0], first[0].upper()[0]):
            lengths[ord(initial) % 32, len(first)] |= 1 << len(second)
    capitals = Strings.of(["".join(char.upper()[0] for char in pair) for pair in listed])
    return lengths, Strings.of(listed), capitals.chars


@kernel
def _join(chars: Array, start: Array, end: Array, lengths: Array, pairs: Strings, capitals: Array) -> int:
    count = token = 0
    while token < len(start):
        first, last = start[token], end[token]
        token += 1
        if token < len(start) and start[token] == last + 1:
            possible = lengths[chars[first] % 32, min(last - first, 31)] >> min(end[token] - start[token], 31) & 1
            if possible and _is_listed(chars[first : end[token]], pairs, capitals):
                last = end[token]
                token += 1
        start[count], end[count] = first, last
        count += 1
    return count


@helper
def _is_listed(text: Array, pairs: Strings, capitals: Array) -> bool:
    chars, begins, ends = pairs
    for pair in range(len(begins)):
        same = ends[pair] - begins[pair] == len(text)
        for at in range(len(text) if same else 0):
            char, wanted = text[at], chars[begins[pair] + at]
            if wanted == _SPACE:
                same &= char in _GAPS
            else:
                same &= char in (wanted, capitals[begins[pair] + at])
        if same:
            return True
    return False
