"""The usual candidates are a document's spans that read as noun phrases, grouped by key."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from kpe_spark.candidates.spans import Spans, find_spans, span_keys
from kpe_spark.kernels.arrays import Array, Distinct, group_by_id, group_sums, number_distinct, offsets_of, owners
from kpe_spark.kernels.compiled import kernel
from kpe_spark.text.batch import Batch
from kpe_spark.text.keys import sorted_key_hashes
from kpe_spark.text.language import PhrasePatterns
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.sentences import ALL_CAPS
from kpe_spark.text.tags import CD, NNP, TAG_COUNT
from kpe_spark.text.words import CONTENT, GENITIVE, HAS_SYMBOL, INNER_CAPITAL, is_member

# A phrase that occurs once, after this many tokens and in no heading, is hardly ever a keyphrase.
# Such phrases are most of a long document's, so leaving them out is most of the speed there.
EARLY_TOKENS = 800
_MOST_METADATA = 0.6
NOUN_PHRASE, PROMINENT, ON_THE_SUBJECT = 1, 2, 4  # what speaks for a key, if one occurrence has it
_MAY_OPEN, _MAY_END, _BARRED = 1, 2, 4  # where a tag may stand in a noun phrase


class Places(NamedTuple):
    """Kernels take the occurrences of candidates in this form."""

    offsets: Array  # for each candidate, its occurrences
    first: Array  # a token
    length: Array


@dataclass(frozen=True)
class Candidates:
    """Each document's candidates stand in order of first occurrence."""

    offsets: Array  # for each document, its candidates
    key_hash: Array
    occurrence_offsets: Array  # for each candidate, its occurrences
    occurrence_first: Array  # a token
    occurrence_length: Array

    def __len__(self) -> int:
        return len(self.key_hash)

    @cached_property
    def document(self) -> Array:
        return owners(self.offsets)

    @cached_property
    def count(self) -> Array:
        return np.diff(self.occurrence_offsets)

    @cached_property
    def first(self) -> Array:
        """Returns the first token of each candidate's first occurrence."""
        return self.occurrence_first.take(self.occurrence_offsets[:-1])

    @cached_property
    def length(self) -> Array:
        return self.occurrence_length.take(self.occurrence_offsets[:-1])

    @property
    def places(self) -> Places:
        return Places(self.occurrence_offsets, self.occurrence_first, self.occurrence_length)

    def keys(self, batch: Batch, chosen: Array) -> list[str]:
        return span_keys(batch, self.first[chosen], self.length[chosen])


class Weighed(NamedTuple):
    """This holds all of a batch's spans, and what speaks for the key of each."""

    spans: Spans
    distinct: Distinct  # a span that does not count has the id -1
    counts: Array
    merits: Array


def weigh(batch: Batch) -> Weighed:
    spans = find_spans(batch, GENITIVE)
    distinct = number_distinct(spans.key_hash, spans.offsets)
    early_ends = np.repeat((batch.token_offsets[:-1] + EARLY_TOKENS).astype(np.int32), np.diff(batch.token_offsets))
    prominent = (np.arange(len(batch.word), dtype=np.int32) < early_ends) | (batch.section == Section.HEADING)
    merits = prominent.view(np.uint8) * np.uint8(PROMINENT) + ~authors_and_venues(batch) * np.uint8(ON_THE_SUBJECT)
    count, key_merits = np.zeros(len(distinct.first), np.int32), np.zeros(len(distinct.first), np.uint8)
    weighed = Weighed(spans, distinct, count, key_merits)
    _weigh_spans(lenient_tags(batch), _places_of_tags(batch.language.patterns), merits, weighed)
    return weighed


def find_candidates(batch: Batch, stop_keys: frozenset[str] = frozenset()) -> Candidates:
    spans, distinct, count, merits = weigh(batch)
    key_hash, needed = spans.key_hash.take(distinct.first), NOUN_PHRASE | ON_THE_SUBJECT
    is_kept = (merits & needed == needed) & ((count > 1) | (merits & PROMINENT > 0))
    if stop_keys:
        is_kept &= ~is_member(key_hash, sorted_key_hashes(stop_keys))
    kept = np.flatnonzero(is_kept)
    occurrence_offsets = offsets_of(count.take(kept))
    total = occurrence_offsets[-1]
    next_free = np.full(len(key_hash) + 1, total, np.int32)  # the spans of other keys all go to one place more
    next_free[kept] = occurrence_offsets[:-1]
    first, length = np.empty(total + 1, np.int32), np.empty(total + 1, np.uint8)
    _place_spans(spans.first, spans.length, distinct.ids, next_free, first, length)
    return Candidates(
        kept.searchsorted(distinct.offsets), key_hash.take(kept), occurrence_offsets, first[:-1], length[:-1]
    )


def authors_and_venues(batch: Batch) -> Array:
    """Marks the tokens of a paper's metadata and references.

    Where they are most of it, a heading was probably missed, and none is marked.
    """
    found = (batch.section == Section.METADATA) | (batch.section == Section.REFERENCES)
    plausible = group_sums(found, batch.token_offsets) < _MOST_METADATA * np.diff(batch.token_offsets)
    return found & np.repeat(plausible, np.diff(batch.token_offsets))


def group_occurrences(distinct: Distinct, kept: Array, counted: Array | bool = True) -> tuple[Array, Array, Array]:
    """Returns the offsets of each document's kept keys, the counted spans of each such key, and their offsets."""
    kept_before = offsets_of(kept)
    candidate = np.where(counted & kept[distinct.ids], kept_before[distinct.ids], -1)
    return kept_before[distinct.offsets], *group_by_id(candidate, int(kept_before[-1]))


def lenient_tags(batch: Batch) -> Array:
    """Returns tags, with a word taken for a name if it is spelled like one (HbA1c, retry_budget) or is all its
    sentence.
    """
    traits = batch.words.traits.take(batch.word)
    spelled_as_name = ((traits & INNER_CAPITAL > 0) & (batch.case != ALL_CAPS)) | (traits & HAS_SYMBOL > 0)
    alone = batch.sentence_start & np.append(batch.sentence_start[1:], True)[: len(batch.word)]
    return np.where((spelled_as_name | alone) & (batch.role == CONTENT), np.uint8(NNP), batch.tag)


@cache
def _places_of_tags(patterns: PhrasePatterns) -> Array:
    places = np.zeros(TAG_COUNT, np.uint8)
    for place, tags in (
        (_MAY_OPEN, patterns.first_tags),
        (_MAY_END, patterns.last_tags),
        (_BARRED, patterns.barred_tags),
    ):
        places[list(tags)] |= place
    return places


@kernel
def _weigh_spans(tag: Array, places: Array, merits: Array, weighed: Weighed) -> None:
    """A noun phrase fits its language's pattern of tags, or is a numbered name such as Apollo 11.

    One good reading vouches for a phrase of several words wherever it stands. A single word counts only where it is a
    noun, which keeps "led" from LED and "local" from "localization". A span that does not count gets the key -1.
    """
    first, length, key = weighed.spans.first, weighed.spans.length, weighed.distinct.ids
    count, key_merits, barred, last = weighed.counts, weighed.merits, False, 0
    for span in range(len(first)):
        # A span is the one before it, and a word or a few more; or else it is the first of its token.
        known, last = last if span and first[span] == first[span - 1] else -1, first[span] + length[span] - 1
        barred &= known >= 0
        for at in range(max(known, first[span]), last):
            barred |= places[tag[at]] & _BARRED > 0
        numbered = (tag[last] == CD) & (length[span] > 1) & (tag[last - 1] <= NNP)
        opens, ends = places[tag[first[span]]] & _MAY_OPEN > 0, places[tag[last]] & _MAY_END > 0
        nominal = opens & (ends | numbered) & (not barred)
        counts, own = nominal | (length[span] > 1), key[span]
        count[own] += counts
        key_merits[own] |= (merits[first[span]] | nominal) * counts
        key[span] = own if counts else -1


@kernel
def _place_spans(first: Array, length: Array, key: Array, next_free: Array, to_first: Array, to_length: Array) -> None:
    for span in range(len(first)):
        place = next_free[key[span]]
        to_first[place], to_length[place] = first[span], length[span]
        next_free[key[span]] = place + (place < len(to_first) - 1)
