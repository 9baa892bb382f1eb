"""This module measures how often a candidate, and each of its words, is a keyphrase of other documents."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kpe_spark.features.document_keys import DocumentKeys
from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.methods.ranker.features.groups import log1p
from kpe_spark.text.keys import hash_texts

MIN_COUNT = 2

# One lookup holds four kinds of count. Each kind's entries are keys with a prefix that no word can have.
WHOLE, INSIDE, OPENING, ENDING = "", "<in> ", "<first> ", "<last> "


def entries(keyphrase_keys: Iterable[str]) -> set[str]:
    """Returns what one document with these keyphrases adds one to."""
    found = set()
    for key in filter(None, keyphrase_keys):
        parts = key.split(" ")
        found |= {WHOLE + key, OPENING + parts[0], ENDING + parts[-1], *(INSIDE + part for part in parts)}
    return found


def counted(counts: Lookup, keyphrase_keys: Iterable[set[str]]) -> Lookup:
    """Returns `counts` with those of more documents added."""
    hashes = hash_texts([entry for keys in keyphrase_keys for entry in entries(keys)])
    total = counts.plus(hashes, np.ones(len(hashes)))
    kept = total.counts >= MIN_COUNT
    return Lookup.of(total.hashes[kept], total.counts[kept], total.hash_bits)


@dataclass(frozen=True)
class KeyphraseCounts:
    counts: Lookup
    # In training, each document's own entries are taken out, or the model would trust counts that the answer made.
    own: DocumentKeys | None = None

    def get(self, key_hash: Array, document: Array | None) -> Array:
        count = self.counts[key_hash]
        if self.own is None or document is None:
            return count
        count -= self.own.has(key_hash, document)
        return np.where(count >= MIN_COUNT, count, np.float32(0))

    def of_words(self, key_hash: Array, key_shift: Array, document: Array | None = None) -> Array:
        """Returns the log of how often each word is inside a keyphrase, opens one and ends one: a row for each."""
        prefixes = hash_texts([INSIDE, OPENING, ENDING])
        return log1p(np.stack([self.get(prefix * key_shift + key_hash, document) for prefix in prefixes]))

    def less_own(self, keyphrase_keys: list[set[str]]) -> "KeyphraseCounts":
        return KeyphraseCounts(self.counts, DocumentKeys.of([entries(keys) for keys in keyphrase_keys]))
