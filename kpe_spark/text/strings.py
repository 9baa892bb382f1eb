"""Many short strings as one array of code points, so that kernels and `str` methods both take them in bulk."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.compiled import helper, kernel

SEPARATOR = "\0"  # never part of a token


class Strings(NamedTuple):
    chars: Array
    start: Array
    end: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Strings":
        lengths = np.fromiter(map(len, strings), np.int64, len(strings))
        end = np.cumsum(lengths + 1) - 1
        chars = _code_points(SEPARATOR.join([*strings, ""]))
        return cls(chars, (end - lengths).astype(np.int32), end.astype(np.int32))

    @classmethod
    def split(cls, joined: str) -> "Strings":
        """The inverse of `joined`."""
        chars = _code_points(joined)
        end = np.flatnonzero(chars == 0).astype(np.int32)
        return cls(chars, end - np.diff(end, prepend=np.int32(-1)) + 1, end)

    def take(self, indices: Array) -> "Strings":
        return Strings(self.chars, self.start[indices], self.end[indices])

    def joined(self) -> str:
        """All the strings, each followed by the separator."""
        chars = np.zeros(int((self.end - self.start).sum()) + len(self.start), np.uint32)
        _join(self.chars, self.start, self.end, chars)
        return decode(chars)

    def to_list(self) -> list[str]:
        return self.joined().split(SEPARATOR)[:-1]

    def hashes(self) -> Array:
        hashes = np.empty(len(self.start), np.uint64)
        _hash_all(self.chars, self.start, self.end, hashes)
        return hashes


def decode(chars: Array) -> str:
    return str(chars.data, "utf-32-le", "surrogatepass")


def _code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@helper
def scramble(value: np.uint64) -> np.uint64:
    """SplitMix64's finaliser: every bit of the result depends on every bit of `value`."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@helper
def hash_chars(chars: Array, start: int, end: int) -> np.uint64:
    """FNV-1a over code points, scrambled. Stored models hold these hashes, so it must not change."""
    value = np.uint64(0xCBF29CE484222325)
    for index in range(start, end):
        value = (value ^ np.uint64(chars[index])) * np.uint64(0x100000001B3)
    return scramble(value)


@kernel
def _hash_all(chars: Array, start: Array, end: Array, hashes: Array) -> None:
    for index in range(len(start)):
        hashes[index] = hash_chars(chars, start[index], end[index])


@kernel
def _join(chars: Array, start: Array, end: Array, joined: Array) -> None:
    position = 0
    for index in range(len(start)):
        for source in range(start[index], end[index]):
            joined[position] = chars[source]
            position += 1
        position += 1
