"""How often labellers chose a phrase, or one with the same word at or beside an end, against the first pass's guess."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.features.context import Columns, log1p
from kpe_spark.features.second_pass.shortlist import Shortlist
from kpe_spark.lookup import PACKED_BITS, Lookup
from kpe_spark.text.keys import hash_texts

KINDS = ("phrase", "first_word", "last_word", "word_before", "word_after")

_STEPS = 8  # tallies are stored as whole numbers of eighths
_LEAST = 1.5  # of the two tallies together, for an entry to be kept: one label alone is no record
_PRIOR = np.float32(1.5)


class Choices(NamedTuple):
    """Shortlisted candidates with their labels."""

    entries: Array  # a row for each of KINDS
    document: Array
    expected: Array
    chosen: Array


def entries(shortlist: Shortlist) -> Array:
    """For each kind and candidate, the hash that its tallies are kept under."""
    batch, candidates, last = shortlist.context.batch, shortlist.context.candidates, shortlist.context.last
    first, starts = candidates.first, np.append(batch.sentence_start, True)
    key, nothing = np.append(batch.words.key_hash[batch.word], np.uint64(0)), np.uint64(0)
    keys = (
        candidates.key_hash,
        np.where(last > first, key[first], nothing),
        key[last] + (last > first) * hash_texts(["<of several>"]),
        np.where(starts[first], nothing, key[first - 1]),
        np.where(starts[last + 1], nothing, key[last + 1]),
    )
    return np.stack(keys) + hash_texts([f"<{kind}>" for kind in KINDS])[:, None]


def record_names(name: str) -> list[str]:
    """Of the columns of a record with this name."""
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

    def columns(self, name: str, entries: Array, less: Choices | None = None) -> Columns:
        """In training each document's own choices are taken out, or the model would trust tallies that they made."""
        for row, kind in enumerate(KINDS):
            expected, chosen = self.expected[entries[row]] / _STEPS, self.chosen[entries[row]] / _STEPS
            if less is not None:
                own = np.unique(entries[row] + less.document.astype(np.uint64), return_inverse=True)[1]
                expected = np.maximum(expected - np.bincount(own, less.expected)[own], 0)
                chosen = np.maximum(chosen - np.bincount(own, less.chosen)[own], 0)
                known = expected + chosen >= _LEAST
                expected, chosen = expected * known, chosen * known
            yield f"{name}_{kind}_surprise", np.log(((chosen + _PRIOR) / (expected + _PRIOR)).astype(np.float32))
            yield f"{name}_{kind}_expected", log1p(expected)
