"""How often a candidate, and each of its words, is a keyphrase of other documents."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.features.context import Columns, Context, log1p
from kpe_spark.tables.lookup import Lookup
from kpe_spark.text.keys import hash_texts
from kpe_spark.text.words import is_member

MIN_COUNT = 2

# One lookup holds four kinds of count. Each kind's entries are keys with a prefix that no word can have.
WHOLE, INSIDE, OPENING, ENDING = "", "<in> ", "<first> ", "<last> "


def entries(keyphrase_keys: Iterable[str]) -> set[str]:
    """What one document with these keyphrases adds one to."""
    found = set()
    for key in filter(None, keyphrase_keys):
        parts = key.split(" ")
        found |= {WHOLE + key, OPENING + parts[0], ENDING + parts[-1], *(INSIDE + part for part in parts)}
    return found


@dataclass(frozen=True)
class KeyphraseCounts:
    counts: Lookup
    # In training, the `entries` of each document of the batch, hashed and salted. They are taken out of the
    # counts, or the model would learn to trust counts that its own answer made.
    own: Array | None = None

    def get(self, key_hash: Array, document: Array) -> Array:
        count = self.counts[key_hash]
        if self.own is None:
            return count
        count -= is_member(_salted(key_hash, document), self.own)
        return count * (count >= MIN_COUNT)

    def less_own(self, keys_of_documents: list[set[str]]) -> "KeyphraseCounts":
        own = [list(entries(keys)) for keys in keys_of_documents]
        document = np.repeat(np.arange(len(own)), [len(found) for found in own])
        hashes = hash_texts([entry for found in own for entry in found])
        return KeyphraseCounts(self.counts, np.sort(_salted(hashes, document)))


def _salted(key_hash: Array, document: Array) -> Array:
    return key_hash + document.astype(np.uint64)


def familiarity(context: Context, known: KeyphraseCounts) -> Columns:
    batch, candidates, terms = context.batch, context.candidates, context.terms
    yield "keyphrase_count", log1p(known.get(candidates.key_hash, candidates.document))

    word, document = batch.word[terms.first], batch.document[terms.first]
    key_hash, key_shift = batch.words.key_hash[word], batch.words.key_shift[word]
    inside, opening, ending = (
        log1p(known.get(prefix * key_shift + key_hash, document)) for prefix in hash_texts([INSIDE, OPENING, ENDING])
    )
    yield from context.over_words("word_keyphrase_count", inside[terms.ids])
    yield "first_word_opens_keyphrases", opening[terms.ids[candidates.first]]
    yield "last_word_ends_keyphrases", ending[terms.ids[context.last]]
