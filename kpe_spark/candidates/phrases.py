"""Candidate keyphrases: a document's spans that read as noun phrases, grouped by key."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kpe_spark.arrays import Array, Distinct, group_by_id, group_sums, number_distinct, offsets_of, owners, ranges
from kpe_spark.candidates.spans import find_spans, span_keys
from kpe_spark.compiled import kernel
from kpe_spark.text.batch import Batch
from kpe_spark.text.keys import sorted_key_hashes
from kpe_spark.text.sections import Section
from kpe_spark.text.sentences import ALL_CAPS
from kpe_spark.text.tagger import CD, NNP, VB, VBG
from kpe_spark.text.words import CONTENT, GENITIVE, HAS_SYMBOL, INNER_CAPITAL, is_member

# A phrase that occurs once, after this many tokens and in no heading, is hardly ever a keyphrase.
# Such phrases are most of a long document's, so leaving them out is most of the speed there.
EARLY_TOKENS = 800
_MOST_METADATA = 0.6


@dataclass(frozen=True)
class Candidates:
    """Each document's candidates, in order of first occurrence."""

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
        """The first token of each candidate's first occurrence."""
        return self.occurrence_first[self.occurrence_offsets[:-1]]

    @cached_property
    def length(self) -> Array:
        return self.occurrence_length[self.occurrence_offsets[:-1]]

    def keys(self, batch: Batch, chosen: Array) -> list[str]:
        return span_keys(batch, self.first[chosen], self.length[chosen])

    def take(self, chosen: Array, offsets: Array) -> "Candidates":
        """Some of each document's, in any order."""
        count = self.count[chosen]
        occurrence = ranges(self.occurrence_offsets[chosen], count)
        first, length = self.occurrence_first[occurrence], self.occurrence_length[occurrence]
        return Candidates(offsets, self.key_hash[chosen], offsets_of(count), first, length)


def find_candidates(batch: Batch, stop_keys: frozenset[str] = frozenset()) -> Candidates:
    spans = find_spans(batch, GENITIVE)
    nominal = np.empty(len(spans.first), np.bool_)
    _find_noun_phrases(spans.first, spans.length, lenient_tags(batch), nominal)

    # One good reading vouches for a phrase of several words wherever it stands. A single word counts only
    # where it is a noun, which keeps "led" from LED and "local" from "localization".
    counted = nominal | (spans.length > 1)
    distinct = number_distinct(spans.key_hash, spans.offsets)
    total = len(distinct.first)
    position = np.arange(len(batch.word)) - batch.token_offsets[batch.document]
    prominent = (position < EARLY_TOKENS) | (batch.section == Section.HEADING)

    def occurrences(where: Array) -> Array:
        return np.bincount(distinct.ids[where], minlength=total)

    key_hash = spans.key_hash[distinct.first]
    kept = (occurrences(nominal) > 0) & (occurrences(counted) + occurrences(counted & prominent[spans.first]) > 1)
    kept &= occurrences(counted & ~_authors_and_venues(batch)[spans.first]) > 0
    kept &= ~is_member(key_hash, sorted_key_hashes(stop_keys))
    offsets, order, occurrence_offsets = group_occurrences(distinct, kept, counted)
    return Candidates(offsets, key_hash[kept], occurrence_offsets, spans.first[order], spans.length[order])


def _authors_and_venues(batch: Batch) -> Array:
    """Tokens of a paper's metadata and references. Where they are most of it, a heading was probably missed."""
    found = (batch.section == Section.METADATA) | (batch.section == Section.REFERENCES)
    plausible = group_sums(found, batch.token_offsets) < _MOST_METADATA * np.diff(batch.token_offsets)
    return found & plausible[batch.document]


def group_occurrences(distinct: Distinct, kept: Array, counted: Array | bool = True) -> tuple[Array, Array, Array]:
    """Offsets of each document's kept keys; the counted spans of those keys, key by key; and offsets of those."""
    kept_before = offsets_of(kept)
    candidate = np.where(counted & kept[distinct.ids], kept_before[distinct.ids], -1)
    return kept_before[distinct.offsets], *group_by_id(candidate, int(kept_before[-1]))


def lenient_tags(batch: Batch) -> Array:
    """Tags, with a word taken for a name if it is spelled like one (HbA1c, retry_budget) or is all its sentence."""
    spelled_as_name = (batch.words.traits & INNER_CAPITAL > 0)[batch.word] & (batch.case != ALL_CAPS)
    spelled_as_name |= (batch.words.traits & HAS_SYMBOL > 0)[batch.word]
    alone = batch.sentence_start & np.append(batch.sentence_start[1:], True)[: len(batch.word)]
    return np.where((spelled_as_name | alone) & (batch.role == CONTENT), np.uint8(NNP), batch.tag)


@kernel
def _find_noun_phrases(first: Array, length: Array, tag: Array, nominal: Array) -> None:
    """A noun phrase ends in a noun, a gerund or a numbered name (Apollo 11), and has no finite verb."""
    for span in range(len(first)):
        last = first[span] + length[span] - 1
        numbered = tag[last] == CD and length[span] > 1 and tag[last - 1] <= NNP
        good = tag[last] <= NNP or tag[last] == VBG or numbered
        for at in range(first[span], last):
            good = good and tag[at] != VB
        nominal[span] = good
