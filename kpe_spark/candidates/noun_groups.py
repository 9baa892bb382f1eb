"""This module finds candidates that are whole runs of tokens, such as Liu et al.'s noun groups."""

import numpy as np

from kpe_spark.candidates.phrases import Candidates, group_occurrences
from kpe_spark.candidates.spans import span_hashes
from kpe_spark.candidates.word_classes import ADJECTIVE, NOUN, word_classes
from kpe_spark.kernels.arrays import Array, number_distinct
from kpe_spark.text.batch import Batch
from kpe_spark.text.keys import sorted_key_hashes
from kpe_spark.text.words import is_member

LONGEST_RUN = 10  # a longer one is a list or a table, and its words stand alone


def noun_groups(batch: Batch, stop_keys: frozenset[str], literal: bool = False) -> Candidates:
    """Returns the longest runs of adjectives and then nouns, or the reverse where a language's adjectives follow.

    Unless `literal`, participles count as well, and a run loses the vague adjectives at its edge.
    """
    classes, follow = word_classes(batch, literal), batch.language.patterns.adjectives_follow
    leading, trailing = (NOUN, ADJECTIVE) if follow else (ADJECTIVE, NOUN)
    first, length = runs(
        classes <= ADJECTIVE, batch.sentence_start | ((classes == leading) & (np.roll(classes, 1) == trailing))
    )
    has_noun = classes[first if follow else first + length - 1] == NOUN
    first, length = first[has_noun], length[has_noun]
    if not literal:
        vague = is_vague(batch, classes)
        while (at_edge := vague[first + length - 1 if follow else first]).any():
            first, length = first if follow else first + at_edge, length - at_edge
    return grouped_by_key(batch, first, length, stop_keys)


def is_vague(batch: Batch, classes: Array) -> Array:
    return (classes == ADJECTIVE) & batch.words.among(batch.language.patterns.vague_adjectives)[batch.word]


def runs(inside: Array, opens: Array) -> tuple[Array, Array]:
    """Returns the first token and length of each run of tokens that are `inside`.

    A token that `opens` begins a new one.
    """
    continues = inside & np.roll(inside, 1) & ~opens
    run = np.cumsum(~continues)
    continues &= np.bincount(run)[run] <= LONGEST_RUN
    first, last = np.flatnonzero(inside & ~continues), np.flatnonzero(inside & ~np.roll(continues, -1))
    return first.astype(np.int32), (last - first + 1).astype(np.uint8)


def grouped_by_key(batch: Batch, first: Array, length: Array, stop_keys: frozenset[str]) -> Candidates:
    """Returns candidates from spans that are in order of first token."""
    key_hash, _ = span_hashes(batch, first, length)
    distinct = number_distinct(key_hash, first.searchsorted(batch.token_offsets))
    kept = ~is_member(key_hash[distinct.first], sorted_key_hashes(stop_keys))
    offsets, order, occurrence_offsets = group_occurrences(distinct, kept)
    return Candidates(offsets, key_hash[distinct.first[kept]], occurrence_offsets, first[order], length[order])
