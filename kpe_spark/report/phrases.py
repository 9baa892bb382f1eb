"""This module finds a collection's leading phrases, and those that occur together.

A sample names the contenders, which are then counted in every document. So memory does not grow with the collection.
"""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

SAMPLED_DOCUMENTS = 50_000
CONTENDERS, PHRASES_SHOWN, PAIRS_SHOWN = 300, 15, 15
_SCHEMA = pa.schema([(name, pa.string()) for name in ("identity", "key", "phrase")])


class Phrase(NamedTuple):
    identity: str  # its term's id, or else its key
    key: str
    phrase: str


class Counted(NamedTuple):
    phrases: tuple[str, ...]  # one, or a pair
    documents: int


def flattened(keyphrases: pa.Array) -> pa.RecordBatch:
    found = pc.list_flatten(keyphrases)
    key = found.field("key")
    identity = pc.coalesce(found.field("term_id"), key) if "term_id" in found.type.names else key
    return pa.record_batch([identity, key, found.field("phrase")], schema=_SCHEMA)


def contenders(sample: list[pa.RecordBatch]) -> list[Phrase]:
    """Returns the commonest phrases, each in its commonest spelling."""
    spellings = pa.Table.from_batches(sample, _SCHEMA).group_by(_SCHEMA.names).aggregate([([], "count_all")])
    totals = spellings.group_by("identity").aggregate([("count_all", "sum")])
    best = totals.sort_by([("count_all_sum", "descending"), ("identity", "ascending")])["identity"][:CONTENDERS]
    spellings = spellings.filter(pc.is_in(spellings["identity"], best))
    # Of equally common spellings, the one in lower case stands.
    rising = spellings.sort_by([("count_all", "ascending"), ("phrase", "ascending")]).select(_SCHEMA.names)
    usual = {row["identity"]: Phrase(**row) for row in rising.to_pylist()}
    return [usual[identity] for identity in best.to_pylist()]


def count(phrases: list[Phrase], batches: Iterable[pa.RecordBatch]) -> tuple[list[Counted], list[Counted]]:
    """Returns the leading phrases, and the leading pairs."""
    identities = pa.array([phrase.identity for phrase in phrases], pa.string())
    together = np.zeros((len(phrases), len(phrases)), np.int64)
    for rows in batches:
        place = pc.index_in(flattened(rows["keyphrases"])["identity"], identities).fill_null(-1).to_numpy()
        has = np.zeros((len(rows), len(phrases) + 1), np.float32)  # the last column is for all other phrases
        has[pc.list_parent_indices(rows["keyphrases"]).to_numpy(), place] = 1
        together += (has.T @ has)[:-1, :-1].astype(np.int64)

    alone = [Counted((phrase.phrase,), int(together[at, at])) for at, phrase in enumerate(phrases)]
    pairs = [
        Counted((one.phrase, other.phrase), int(together[row, column]))
        for (row, one), (column, other) in combinations(enumerate(phrases), 2)
        if together[row, column] > 1 and not _nested(one.key, other.key)
    ]
    return _commonest(alone, PHRASES_SHOWN), _commonest(pairs, PAIRS_SHOWN)


def _nested(one: str, other: str) -> bool:
    """Tells whether one key holds the other. That "neural network" goes with "network" says nothing."""
    return f" {one} " in f" {other} " or f" {other} " in f" {one} "


def _commonest(counted: list[Counted], most: int) -> list[Counted]:
    return sorted(counted, key=lambda item: -item.documents)[:most]
