"""These are Kim & Kan's candidate selection rules, from their Table 1.

1. Frequency: a simplex word occurs at least twice.
2. Length: up to three words, or four in PP form.
3. of-PP alternation: quality of service = service quality.
4. Possessive alternation: agent's goal = goal of agent.
5. Noun phrase: (NN|NNS|NNP|JJ)*(NN|NNS|NNP).
6. NP IN NP, and both its halves.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from kpe_spark.candidates.phrases import Candidates, group_occurrences
from kpe_spark.candidates.spans import span_hashes, span_keys
from kpe_spark.candidates.word_classes import OF, POSSESSIVE, PREPOSITION, word_classes
from kpe_spark.kernels.arrays import Array, number_distinct, offsets_of, owners
from kpe_spark.methods.kim_kan.noun_phrases import Occurrences, find_occurrences
from kpe_spark.text.batch import Batch
from kpe_spark.text.keys import hash_keys, hash_texts, sorted_key_hashes
from kpe_spark.text.language import Lexicon
from kpe_spark.text.strings import Strings
from kpe_spark.text.words import HAS_HYPHEN, is_member

RULES = (1, 2, 3, 4, 5, 6)
FREQUENCY, LENGTH, OF_ALTERNATION, POSSESSIVE_ALTERNATION, NOUN_PHRASE, PREPOSITIONAL = RULES

_LONGEST_NP, _LONGEST_PP = 3, 4
_LONGEST_WITHOUT_RULE_2 = 10  # or the substrings of a long list of nouns would grow as its square

# How an occurrence's key is made: from its left and right halves, or from its own key, where "of" is inside a word.
_AS_WRITTEN, _RIGHT_LEFT, _LEFT_RIGHT, _RIGHT_OF_LEFT, _HYPHENATED = range(5)
_KEY_FORMATS = {_RIGHT_LEFT: "{1} {0}", _LEFT_RIGHT: "{0} {1}", _RIGHT_OF_LEFT: "{1} {of} {0}"}


@dataclass(frozen=True)
class RuleCandidates(Candidates):
    """The occurrences of a candidate are its exact matches, and those as a substring of a longer phrase."""

    occurrences: Occurrences
    written_hash: Array  # for each occurrence, its hash before alternation
    key_form: Array  # for each occurrence

    @cached_property
    def owner(self) -> Array:
        """Gives, for each occurrence, its candidate."""
        return owners(self.occurrence_offsets)

    @cached_property
    def first_exact(self) -> Occurrences:
        exact = np.flatnonzero(self.occurrences.exact)
        return self.occurrences.take(exact[exact.searchsorted(self.occurrence_offsets[:-1])])

    def keys(self, batch: Batch, chosen: Array) -> list[str]:
        first = self.occurrence_offsets[chosen]
        return _keys(batch, self.occurrences.take(first), self.key_form[first])


def select_candidates(batch: Batch, rules: tuple[int, ...], stop_keys: frozenset[str] = frozenset()) -> RuleCandidates:
    links = [OF, PREPOSITION] * (PREPOSITIONAL in rules) + [POSSESSIVE] * (POSSESSIVE_ALTERNATION in rules)
    longest = (_LONGEST_NP, _LONGEST_PP) if LENGTH in rules else (_LONGEST_WITHOUT_RULE_2, _LONGEST_WITHOUT_RULE_2)
    classes = word_classes(batch)
    found = find_occurrences(batch, classes, links, *longest, halves_only=NOUN_PHRASE not in rules)
    offsets = found.first.searchsorted(batch.token_offsets)

    written_hash, _ = span_hashes(batch, found.first, found.length)
    key_form = _key_forms(classes[found.first + found.link], rules)
    if OF_ALTERNATION in rules:
        key_form[(found.link == 0) & _holds_hyphenated_of(batch, found)] = _HYPHENATED
    key_hash = _alternated_hashes(batch, found, key_form, written_hash)
    distinct = number_distinct(key_hash, offsets)

    def occurrences(where: Array) -> Array:
        return np.bincount(distinct.ids[where], minlength=len(distinct.first))

    kept = occurrences(found.exact) > 0
    if FREQUENCY in rules:
        kept &= (occurrences(found.length > 1) > 0) | (np.bincount(distinct.ids) >= 2)
    blocked = _blocked_hashes(stop_keys, rules, batch.language.lexicon)
    kept &= occurrences(is_member(written_hash, blocked) | is_member(key_hash, blocked)) == 0

    candidate_offsets, order, occurrence_offsets = group_occurrences(distinct, kept)
    found = found.take(order)
    grouped = (candidate_offsets, key_hash[distinct.first[kept]], occurrence_offsets, found.first, found.length)
    return RuleCandidates(*grouped, found, written_hash[order], key_form[order])


def with_alternations(keys: Iterable[str], rules: Collection[int], lexicon: Lexicon) -> set[str]:
    """Returns keys of phrases as written, and the keys that Rule 3 gives them."""
    keys = set(keys)
    if OF_ALTERNATION in rules:
        keys |= {_as_compound(key, lexicon) for key in keys}
    return keys


@cache
def _blocked_hashes(stop_keys: frozenset[str], rules: tuple[int, ...], lexicon: Lexicon) -> Array:
    return sorted_key_hashes(frozenset(with_alternations(stop_keys, rules, lexicon)))


def _key_forms(link_class: Array, rules: Collection[int]) -> Array:
    form = np.full(len(link_class), _AS_WRITTEN, np.uint8)
    if OF_ALTERNATION in rules:
        form[link_class == OF] = _RIGHT_LEFT
    form[link_class == POSSESSIVE] = _LEFT_RIGHT if OF_ALTERNATION in rules else _RIGHT_OF_LEFT
    return form


def _as_compound(key: str, lexicon: Lexicon) -> str:
    """Turns "a of b" into "b a". It leaves "state of the art", whose right half is no noun phrase."""
    left, *rest = key.split(f" {lexicon.genitive} ")
    return f"{rest[0]} {left}" if len(rest) == 1 and rest[0].partition(" ")[0] not in lexicon.stop_words else key


def _holds_hyphenated_of(batch: Batch, found: Occurrences) -> Array:
    hyphenated = np.flatnonzero(batch.words.traits & HAS_HYPHEN)
    has_of = np.zeros(len(batch.words.traits), np.bool_)
    has_of[hyphenated] = [
        f" {batch.language.lexicon.genitive} " in key for key in batch.words.key.take(hyphenated).to_list()
    ]
    before = offsets_of(has_of[batch.word])
    return before[found.first + found.length] > before[found.first]


def _keys(batch: Batch, found: Occurrences, form: Array) -> list[str]:
    keys, lexicon = np.array(span_keys(batch, found.first, found.length), object), batch.language.lexicon
    keys[form == _HYPHENATED] = [_as_compound(key, lexicon) for key in keys[form == _HYPHENATED]]
    linked = np.flatnonzero((form != _AS_WRITTEN) & (form != _HYPHENATED))
    halves = (span_keys(batch, *half) for half in found.take(linked).halves())
    keys[linked] = [
        _KEY_FORMATS[how].format(*pair, of=lexicon.genitive)
        for how, *pair in zip(form[linked].tolist(), *halves, strict=True)
    ]
    return list(keys)


def _alternated_hashes(batch: Batch, found: Occurrences, form: Array, written_hash: Array) -> Array:
    """Returns the hashes of `_keys`, with strings made only for the few that are hyphenated."""
    key_hash = written_hash.copy()
    hyphenated = np.flatnonzero(form == _HYPHENATED)
    key_hash[hyphenated] = hash_texts(_keys(batch, found.take(hyphenated), form[hyphenated]))

    linked = np.flatnonzero((form != _AS_WRITTEN) & (form != _HYPHENATED))
    (left, left_shift), (right, right_shift) = (span_hashes(batch, *half) for half in found.take(linked).halves())
    of, of_shift = hash_keys(Strings.of([batch.language.lexicon.genitive]))
    by_form = [right * left_shift + left, left * right_shift + right, (right * of_shift + of) * left_shift + left]
    key_hash[linked] = np.choose(form[linked] - _RIGHT_LEFT, by_form)
    return key_hash
