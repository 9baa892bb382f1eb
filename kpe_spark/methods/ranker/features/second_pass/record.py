"""A record tells how often labellers chose a phrase, or one with a like end, against the first pass's guess."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.lookup import PACKED_BITS, Lookup
from kpe_spark.methods.ranker.features.groups import log1p
from kpe_spark.methods.ranker.features.second_pass.shortlist import Shortlist
from kpe_spark.text.keys import hash_texts

KINDS = ("phrase", "first_word", "last_word", "word_before", "word_after")

_STEPS = 8  # tallies are stored as whole numbers of eighths
_LEAST = 1.5  # of the two tallies together, for an entry to be kept: one label alone is no record
_PRIOR = np.float32(1.5)


class Choices(NamedTuple):
    """These are shortlisted candidates with their labels."""

    entries: Array  # a row for each of KINDS
    document: Array
    expected: Array
    chosen: Array


def entries(shortlist: Shortlist) -> Array:
    """Returns, for each kind and candidate, the hash that its tallies are kept under."""
    first, last, before, after = np.append(shortlist.context.batch.words.key_hash, np.uint64(0))[shortlist.edge_words]
    several, *kinds = hash_texts([f"<{kind}>" for kind in ("of several", *KINDS)])
    keys = shortlist.key_hash, first, last + (shortlist.edge_words[0] >= 0) * several, before, after
    return np.stack(keys) + np.array(kinds)[:, None]


def record_names(name: str) -> list[str]:
    """Returns the names of the columns of a record with this name."""
    return [f"{name}_{kind}_{measure}" for kind in KINDS for measure in ("surprise", "expected")]


@dataclass(frozen=True)
class Record:
    expected: Lookup
    chosen: Lookup

    @classmethod
    def empty(cls) -> "Record":
        return cls(Lookup.empty(), Lookup.empty())

    def plus(self, choices: Choices) -> "Record":
        distinct, entry = np.unique(choices.entries.ravel(), return_inverse=True)
        expected, chosen = (
            table.plus(distinct, np.rint(_STEPS * np.bincount(entry, np.tile(values, len(KINDS)))))
            for table, values in ((self.expected, choices.expected), (self.chosen, choices.chosen))
        )
        kept = expected.counts + chosen[expected.hashes] >= _LEAST * _STEPS
        hashes = expected.hashes[kept]
        return Record(*(Lookup.of(hashes, table[hashes], PACKED_BITS) for table in (expected, chosen)))

    def packed(self) -> Array:
        return np.stack([self.expected.packed(), self.chosen.packed()])

    @classmethod
    def unpack(cls, packed: Array) -> "Record":
        return cls(*map(Lookup.unpack, packed))

    def columns(self, entries: Array) -> Iterator[Array]:
        rows, measures = self._measured
        for keys in entries:
            yield from measures.take(rows[keys].astype(np.intp), axis=1)

    def columns_less(self, own: Choices) -> Iterator[Array]:
        """In training each document's own choices are taken out, or the model would trust tallies that they made."""
        for keys in own.entries:
            entry = np.unique(keys + own.document.astype(np.uint64), return_inverse=True)[1]
            expected = np.maximum(self.expected[keys] / _STEPS - np.bincount(entry, own.expected)[entry], 0)
            chosen = np.maximum(self.chosen[keys] / _STEPS - np.bincount(entry, own.chosen)[entry], 0)
            known = expected + chosen >= _LEAST
            yield from _measures(expected * known, chosen * known)

    @cached_property
    def _measured(self) -> tuple[Lookup, Array]:
        """Returns the measures of each entry, after those of an unknown one."""
        hashes = self.expected.hashes
        expected, chosen = (np.append(np.float32(0), table[hashes]) / _STEPS for table in (self.expected, self.chosen))
        return Lookup.of(hashes, np.arange(1, len(hashes) + 1), PACKED_BITS), np.stack(_measures(expected, chosen))


def _measures(expected: Array, chosen: Array) -> tuple[Array, Array]:
    return np.log(((chosen + _PRIOR) / (expected + _PRIOR)).astype(np.float32)), log1p(expected)
