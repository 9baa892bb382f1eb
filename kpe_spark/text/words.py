"""This module finds the distinct words of a batch, and works out once what depends on a word's spelling alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from kpe_spark.kernels.arrays import Array, number_distinct
from kpe_spark.kernels.compiled import kernel
from kpe_spark.kernels.lookup import HashSet
from kpe_spark.text.characters import DIGIT, HYPHEN, LOWER, MARK, OTHER_LETTER, UNSPACED, UPPER
from kpe_spark.text.keys import all_folded, fold, hash_keys, keys_of_words
from kpe_spark.text.language import Language, Lexicon
from kpe_spark.text.strings import Strings

MAX_WORD_LENGTH = 64  # longer tokens are data, not words

# Traits of a spelling, as bits.
HAS_LOWER, HAS_UPPER, HAS_LETTER, HAS_DIGIT, HAS_HYPHEN, HAS_SYMBOL = (1 << bit for bit in range(6))
CAPITALISED, INNER_CAPITAL, OPAQUE, NOT_LATIN = (1 << bit for bit in range(6, 10))  # OPAQUE: a URL, address or blob

# Roles: what a word can be in a phrase. Those up to NUMBER can begin or end one.
CONTENT, NUMBER, POSSESSIVE, GENITIVE, PREPOSITION, STOP, NOT_A_WORD = range(7)

_AT, _COLON, _SLASH, _DOT, _W = map(ord, "@:/.w")
_LAST_LATIN, _LATIN_EXTRAS, _LATIN_LIGATURES = 0x2FF, 0x1E, 0xFB0


@dataclass(frozen=True)
class Words:
    folded: Strings
    folded_hash: Array
    key: Strings
    key_hash: Array
    key_shift: Array
    traits: Array
    role: Array

    def among(self, folded_words: frozenset[str]) -> Array:
        """Tells for each word whether it is one of `folded_words`."""
        return _listed(folded_words).holds(self.folded_hash)


def distinct_words(tokens: Strings, classes: Array, language: Language, stemmed: bool = False) -> tuple[Array, Words]:
    """Returns the number of each token's word, and the words."""
    distinct = number_distinct(tokens.hashes())
    spellings = tokens.take(distinct.first)
    folded = all_folded(spellings, language)
    folded_hash = folded.hashes()

    traits = np.empty(len(folded_hash), np.uint16)
    _find_traits(spellings.chars, classes, spellings.start, spellings.end, traits)
    traits[folded.end - folded.start > MAX_WORD_LENGTH] |= OPAQUE

    role = np.full(len(traits), NOT_A_WORD, np.uint8)
    role[traits & HAS_DIGIT > 0] = NUMBER
    role[traits & HAS_LETTER > 0] = CONTENT
    role[traits & OPAQUE > 0] = NOT_A_WORD
    for listed_role, listed in _listed_roles(language.lexicon):
        role[listed.holds(folded_hash)] = listed_role

    key = keys_of_words(less_possessives(folded, role), language, stemmed)
    key_hash, key_shift = hash_keys(key)
    return distinct.ids, Words(folded, folded_hash, key, key_hash, key_shift, traits, role)


def less_possessives(folded: Strings, role: Array) -> Strings:
    return folded._replace(end=np.where(role == POSSESSIVE, folded.start, folded.end))


def is_member(hashes: Array, sorted_hashes: Array) -> Array:
    if not len(sorted_hashes):
        return np.zeros(len(hashes), np.bool_)
    return sorted_hashes.take(sorted_hashes.searchsorted(hashes), mode="clip") == hashes


def fold_all(words: Iterable[str], language: Language) -> frozenset[str]:
    return frozenset(fold(word.strip(), language) for word in words)


@cache
def _listed(words: frozenset[str]) -> HashSet:
    return HashSet.of(Strings.of(list(words)).hashes())


@cache
def _listed_roles(lexicon: Lexicon) -> list[tuple[int, HashSet]]:
    """Returns the words of each role. A later role overrules an earlier one."""
    single = [frozenset([word] if word else []) for word in (lexicon.genitive, lexicon.possessive)]
    listed = lexicon.stop_words, lexicon.prepositions, *single
    return list(zip((STOP, PREPOSITION, GENITIVE, POSSESSIVE), map(_listed, listed), strict=True))


@kernel
def _find_traits(chars: Array, classes: Array, start: Array, end: Array, traits: Array) -> None:
    for word in range(len(start)):
        first = start[word]
        found = CAPITALISED if classes[first] == UPPER else 0
        for at in range(first, end[word]):
            kind, char = classes[at], chars[at]
            if kind <= OTHER_LETTER:
                found |= HAS_LETTER | (HAS_LOWER if kind == LOWER else HAS_UPPER if kind == UPPER else 0)
                if kind == UPPER and at > first and classes[at - 1] <= MARK:
                    found |= INNER_CAPITAL
                if char > _LAST_LATIN and char >> 8 != _LATIN_EXTRAS and char >> 4 != _LATIN_LIGATURES:
                    found |= NOT_LATIN
            elif kind == DIGIT:
                found |= HAS_DIGIT
            elif kind == HYPHEN:
                found |= HAS_HYPHEN
            elif kind == UNSPACED:
                found |= NOT_LATIN | OPAQUE
            elif char < 128 and char > 32:
                found |= HAS_SYMBOL
                www = at == first + 3 and char == _DOT and chars[first] == chars[first + 1] == chars[first + 2] == _W
                if at > first and (char == _AT or www or (char == _SLASH and chars[at - 1] == _COLON)):
                    found |= OPAQUE
        traits[word] = found
