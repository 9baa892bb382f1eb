"""Many short strings are held as one array of code points, so that kernels and `str` methods take them in bulk."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kpe_spark.kernels.arrays import Array, read_only
from kpe_spark.kernels.compiled import helper, kernel, wide

SEPARATOR = "\0"  # never part of a token
_SPACE = ord(" ")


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
        """Undoes `joined`."""
        return cls.between_zeros(_code_points(joined))

    @classmethod
    def between_zeros(cls, chars: Array) -> "Strings":
        end = np.flatnonzero(chars == 0).astype(np.int32)
        return cls(read_only(chars), end - np.diff(end, prepend=np.int32(-1)) + 1, end)

    def take(self, indices: Array) -> "Strings":
        return Strings(self.chars, self.start[indices], self.end[indices])

    def joined(self) -> str:
        """Returns all the strings, each followed by the separator."""
        chars = np.zeros(int((self.end - self.start).sum()) + len(self.start), np.uint32)
        _join(self.chars, self.start, self.end, chars)
        return decode(chars)

    def rewritten(self, rewrite: Callable[[str], str], of_plain: Array) -> "Strings":
        """Rewrites each string. `rewrite` takes strings joined, and is spared those of plain characters, which the
        table `of_plain` maps.
        """
        lengths = self.end - self.start
        end = np.cumsum(lengths + 1, dtype=np.int32) - 1
        start, chars, odd = (
            end - lengths,
            np.zeros(int(lengths.sum()) + len(end), np.uint32),
            np.empty(len(end), np.bool_),
        )
        _map_plain(self.chars, self.start, self.end, of_plain, chars, odd)
        return Strings(chars, start, end).replaced(odd, Strings.split(rewrite(self.take(odd).joined())))

    def replaced(self, indices: Array, others: "Strings") -> "Strings":
        start, end = self.start.copy(), self.end.copy()
        start[indices], end[indices] = others.start + len(self.chars), others.end + len(self.chars)
        return Strings(read_only(np.concatenate([self.chars, others.chars])), start, end)

    def to_list(self) -> list[str]:
        return self.joined().split(SEPARATOR)[:-1]

    def hashes(self) -> Array:
        hashes = np.empty(len(self.start), np.uint64)
        _hash_all(self.chars, self.start, self.end, hashes)
        return hashes


def plain_table(change: Callable[[str], str]) -> Array:
    """Returns what `change` makes of each printable ASCII character. A zero stands for all others."""
    return np.array([ord(change(chr(code))) * chr(code).isprintable() for code in range(128)], np.uint32)


def decode(chars: Array) -> str:
    return str(chars.data, "utf-32-le", "surrogatepass")


def _code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@helper
def scramble(value: np.uint64) -> np.uint64:
    """Applies SplitMix64's finaliser, so that every bit of the result depends on every bit of `value`."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@helper
def hash_chars(chars: Array, start: int, end: int) -> np.uint64:
    """Returns FNV-1a over code points, scrambled. Stored models hold these hashes, so it must not change."""
    value = np.uint64(0xCBF29CE484222325)
    for index in range(start, end):
        value = (value ^ np.uint64(chars[np.uint64(index)])) * np.uint64(0x100000001B3)
    return scramble(value)


@kernel
def _hash_all(chars: Array, start: Array, end: Array, hashes: Array) -> None:
    for index in range(len(start)):
        hashes[index] = hash_chars(chars, wide(start[index]), wide(end[index]))


@kernel
def _join(chars: Array, start: Array, end: Array, joined: Array) -> None:
    position = 0
    for index in range(len(start)):
        for source in range(start[index], end[index]):
            joined[position] = chars[source]
            position += 1
        position += 1


@kernel
def _map_plain(chars: Array, start: Array, end: Array, table: Array, mapped: Array, odd: Array) -> None:
    """A string is odd if it has a character that the table lacks, or two spaces together."""
    position = 0
    for index in range(len(start)):
        is_odd, before = False, np.uint32(0)
        for source in range(start[index], end[index]):
            char = table[min(chars[source], len(table) - 1)]
            is_odd |= (char == 0) | ((char == _SPACE) & (before == _SPACE))
            mapped[position] = before = char
            position += 1
        odd[index] = is_odd
        position += 1
