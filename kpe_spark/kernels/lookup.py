"""A lookup maps key hashes to counts. Its three flat arrays are read-only, and can be broadcast or memory-mapped."""

from dataclasses import dataclass

import numpy as np

from kpe_spark.kernels.arrays import Array, offsets_of, read_only
from kpe_spark.kernels.compiled import kernel
from kpe_spark.kernels.lanes import prefetch

# Stored lookups keep only this many leading bits of a hash. In a million keys, one miss in a million is a false hit.
PACKED_BITS = 40
_AHEAD = 32  # keys between asking memory for an entry and reading it


@dataclass(frozen=True)
class Lookup:
    hashes: Array  # sorted
    counts: Array
    buckets: Array  # offsets into `hashes` for each value of the leading bits
    hash_bits: int = 64

    @classmethod
    def of(cls, hashes: Array, counts: Array, hash_bits: int = 64) -> "Lookup":
        hashes = hashes & _mask(hash_bits)
        order = np.argsort(hashes)
        if np.any(np.diff(hashes[order]) == 0):  # of equal hashes, the last and greatest is found
            order = np.lexsort((counts, hashes))
        return cls._of_sorted(hashes[order], counts[order], hash_bits)

    @classmethod
    def empty(cls) -> "Lookup":
        return cls.of(np.empty(0, np.uint64), np.empty(0), PACKED_BITS)

    @classmethod
    def _of_sorted(cls, hashes: Array, counts: Array, hash_bits: int) -> "Lookup":
        bucket_bits = max(len(hashes).bit_length() - 1, 1)
        sizes = np.bincount((hashes >> np.uint64(64 - bucket_bits)).view(np.int64), minlength=1 << bucket_bits)
        return cls(hashes, counts.astype(np.float32), offsets_of(sizes).astype(np.uint32), hash_bits)

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, hashes: Array) -> Array:
        """Returns the count of each hash, or 0."""
        found = np.zeros(len(hashes), np.float32)
        shift = np.uint64(65 - (len(self.buckets) - 1).bit_length())
        arrays = (read_only(array) for array in (self.hashes, self.counts, self.buckets))
        if len(self):
            _look_up(hashes & _mask(self.hash_bits), shift, np.empty(len(hashes), np.uint32), found, *arrays)
        return found

    def plus(self, hashes: Array, counts: Array) -> "Lookup":
        distinct, entry = np.unique(np.append(self.hashes, hashes & _mask(self.hash_bits)), return_inverse=True)
        return Lookup._of_sorted(distinct, np.bincount(entry, np.append(self.counts, counts)), self.hash_bits)

    def packed(self) -> Array:
        """Returns bytes that compress well: the gaps between shortened hashes, and the counts, each split by byte."""
        short = Lookup.of(self.hashes, self.counts, PACKED_BITS)
        gaps = np.diff(short.hashes >> np.uint64(64 - PACKED_BITS), prepend=np.uint64(0))
        return np.ascontiguousarray(np.column_stack([gaps, short.counts.astype(np.uint64)]).astype("<u8").view("u1").T)

    @classmethod
    def unpack(cls, packed: Array) -> "Lookup":
        gaps, counts = np.ascontiguousarray(packed.T).view("<u8").T
        return cls._of_sorted(np.cumsum(gaps) << np.uint64(64 - PACKED_BITS), counts, PACKED_BITS)


@dataclass(frozen=True)
class HashSet:
    """This holds a few hashes, and most of those asked about are not among them.

    Their leading bits turn nearly all away.
    """

    hashes: Array  # sorted
    may_hold: Array

    @classmethod
    def of(cls, hashes: Array) -> "HashSet":
        may_hold = np.zeros(1 << 14, np.bool_)
        may_hold[cls._leading_bits(hashes)] = True
        return cls(np.sort(hashes), may_hold)

    def holds(self, hashes: Array) -> Array:
        found = self.may_hold.take(self._leading_bits(hashes))
        likely = np.flatnonzero(found)
        found[likely] = self.hashes.take(self.hashes.searchsorted(hashes[likely]), mode="clip") == hashes[likely]
        return found

    @staticmethod
    def _leading_bits(hashes: Array) -> Array:
        return (hashes >> np.uint64(64 - 14)).view(np.int64)


def _mask(bits: int) -> np.uint64:
    return np.uint64((1 << 64) - (1 << (64 - bits)))


@kernel
def _look_up(
    wanted: Array, shift: np.uint64, entries: Array, found: Array, hashes: Array, counts: Array, buckets: Array
) -> None:
    """Looks keys up in three short loops with few branches, so that the processor waits on memory for many at once."""
    u, last = np.uint64, np.uint64(len(hashes) - 1)
    for index in range(len(wanted)):
        entries[index] = min(u(buckets[wanted[index] >> shift]), last)
    for index in range(len(wanted)):
        key, entry = wanted[index], u(entries[index])
        prefetch(hashes, entries[min(index + _AHEAD, len(wanted) - 1)])
        if entry + u(3) <= last:
            entry += u(hashes[entry + u(1)] <= key) + u(hashes[entry + u(2)] <= key) + u(hashes[entry + u(3)] <= key)
        while entry < last and hashes[entry + u(1)] <= key:
            entry += u(1)
        found[index], entries[index] = hashes[entry] == key, entry * u(hashes[entry] == key)
    for index in range(len(wanted)):
        found[index] *= counts[entries[index]]
