"""A part-of-speech tagger: a greedy averaged perceptron over hashed features."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from kpe_spark import bundled
from kpe_spark.arrays import Array
from kpe_spark.compiled import helper, kernel
from kpe_spark.lanes import best_lane, load, store
from kpe_spark.lookup import Lookup
from kpe_spark.text.strings import hash_chars, scramble
from kpe_spark.text.words import Words

TAGS = ("NN", "NNS", "NNP", "JJ", "VBG", "VBN", "VB", "RB", "IN", "DT", "CC", "CD", "POS", "PRP", "PUNCT", "OTHER")
NN, NNS, NNP, JJ, VBG, VBN, VB, RB, IN, DT, CC, CD, POS, PRP, PUNCT, OTHER = range(len(TAGS))
TAG_COUNT = len(TAGS)  # one for each lane

ROW_BITS = 18
CLASS_BITS = 9

# Columns of a word's attributes. The first four are those that features pair with another word's, or with a tag.
FORM, TRAITS, SUFFIX_2, COARSE_CLASS, FINE_CLASS, STEM, LAST_PART, PREFIX_1, PREFIX_3, SUFFIX_1 = range(10)
SUFFIX_3, SUFFIX_4, _NOTHING = range(10, 13)
_IN_PAIRS = np.arange(4)

# The features that read one word: their number, where the word stands, and two of its attributes.
# Their weights are summed once for each distinct word. scripts/tagger_features.py spells out every feature.
_BEFORE_2, _BEFORE, _THIS, _AFTER, _AFTER_2 = range(_PLACES := 5)
_OF_ONE_WORD = np.array(
    [
        (0, _THIS, FORM, _NOTHING),
        (1, _THIS, STEM, _NOTHING),
        (2, _THIS, LAST_PART, _NOTHING),
        (3, _THIS, PREFIX_1, TRAITS),
        (4, _THIS, PREFIX_3, _NOTHING),
        (5, _THIS, SUFFIX_1, TRAITS),
        (6, _THIS, SUFFIX_2, _NOTHING),
        (7, _THIS, SUFFIX_3, _NOTHING),
        (8, _THIS, SUFFIX_4, _NOTHING),
        (10, _THIS, FORM, TRAITS),
        (14, _BEFORE, FORM, _NOTHING),
        (15, _BEFORE, SUFFIX_3, _NOTHING),
        (16, _BEFORE_2, FORM, _NOTHING),
        (17, _AFTER, FORM, _NOTHING),
        (18, _AFTER, SUFFIX_3, _NOTHING),
        (19, _AFTER_2, FORM, _NOTHING),
        (25, _THIS, FINE_CLASS, _NOTHING),
        (26, _AFTER, FINE_CLASS, _NOTHING),
        (30, _AFTER_2, COARSE_CLASS, _NOTHING),
    ],
    np.uint64,
)
_HYPHEN = ord("-")
_PAIR = np.uint64(0x9E3779B97F4A7C15)
_SPREAD = np.uint64(0xBF58476D1CE4E5B9)


class Tagger(NamedTuple):
    weights: Array  # a row of int8 for each feature hash, with a column for each tag
    # Words that unlabelled text uses alike share a class, which speaks for those that no treebank has.
    word_classes: Lookup  # by folded spelling: the coarse class, shifted by CLASS_BITS, plus the fine one

    def tag(self, sentence_offsets: Array, word: Array, words: Words, case: Array) -> Array:
        attributes = word_attributes(words, self.word_classes)
        word_scores = np.zeros((len(attributes), _PLACES * TAG_COUNT), np.int16)
        _score_words(attributes, _OF_ONE_WORD, self.weights, word_scores)
        tags = np.empty(len(word), np.uint8)
        _tag(sentence_offsets, word, attributes.take(_IN_PAIRS, axis=1), word_scores, case, self.weights, tags)
        return tags


@cache
def bundled_tagger() -> Tagger:
    arrays = bundled.arrays("tagger.npz")
    return Tagger(arrays["weights"], Lookup.unpack(arrays["word_classes"]))


def word_attributes(words: Words, word_classes: Lookup) -> Array:
    """A row of hashes for each word, and a last row of zeros for the edge of a sentence."""
    attributes = np.zeros((len(words.traits) + 1, _NOTHING + 1), np.uint64)
    coarse, fine = np.divmod(word_classes[words.folded_hash].astype(np.uint64), 1 << CLASS_BITS)
    attributes[:-1, COARSE_CLASS], attributes[:-1, FINE_CLASS] = coarse + 1, fine + 1
    attributes[:-1, FORM], attributes[:-1, STEM] = words.folded_hash, words.key_hash
    attributes[:-1, TRAITS] = words.traits + 1
    _hash_affixes(words.folded.chars, words.folded.start, words.folded.end, attributes)
    return attributes


@kernel
def _hash_affixes(chars: Array, start: Array, end: Array, attributes: Array) -> None:
    for word in range(len(start)):
        first, last = np.int64(start[word]), np.int64(end[word])
        part = last
        while part > first and chars[part - 1] != _HYPHEN:
            part -= 1
        attributes[word, TRAITS] = scramble(attributes[word, TRAITS])
        attributes[word, LAST_PART] = hash_chars(chars, part, last)
        attributes[word, PREFIX_1] = hash_chars(chars, first, min(first + 1, last))
        attributes[word, PREFIX_3] = hash_chars(chars, first, min(first + 3, last))
        for length, column in enumerate((SUFFIX_1, SUFFIX_2, SUFFIX_3, SUFFIX_4)):
            attributes[word, column] = hash_chars(chars, max(last - length - 1, first), last)


@helper
def weight_row(feature: int | np.uint64, first: np.uint64, second: np.uint64) -> np.uint64:
    mixed = (np.uint64(first) * _PAIR + np.uint64(second)) * _PAIR + np.uint64(feature) * _SPREAD
    return ((mixed ^ (mixed >> np.uint64(32))) * _SPREAD) >> np.uint64(64 - ROW_BITS)


@kernel
def _score_words(attributes: Array, features: Array, weights: Array, scores: Array) -> None:
    for feature in range(len(features)):
        number, place, one, other = (
            features[feature, 0],
            features[feature, 1],
            features[feature, 2],
            features[feature, 3],
        )
        column = np.int64(place) * TAG_COUNT
        for word in range(len(attributes)):
            row = weight_row(number, attributes[word, one], attributes[word, other])
            store(scores, word, column, load(scores, word, column) + load(weights, row, 0))


@kernel
def _tag(offsets: Array, word: Array, of: Array, scores: Array, case: Array, weights: Array, tags: Array) -> None:
    edge, u = np.uint32(len(of) - 1), np.uint64
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        before_2 = before = edge
        this, after = np.uint32(word[start]), np.uint32(word[start + 1]) if start + 1 < end else edge
        tag_1 = tag_2 = u(TAG_COUNT)
        for at in range(start, end):
            after_2 = np.uint32(word[at + 2]) if at + 2 < end else edge
            setting = u(2 * case[at] + (at == start))  # what a capital letter means here
            total = load(scores, before_2, _BEFORE_2 * TAG_COUNT) + load(scores, before, _BEFORE * TAG_COUNT)
            total += load(scores, this, _THIS * TAG_COUNT) + load(scores, after, _AFTER * TAG_COUNT)
            total += load(scores, after_2, _AFTER_2 * TAG_COUNT)
            form, traits, suffix, kind = of[this, FORM], of[this, TRAITS], of[this, SUFFIX_2], of[this, COARSE_CLASS]
            next_form, next_kind = of[after, FORM], of[after, COARSE_CLASS]
            total += _weights(weights, 9, traits, setting) + _weights(weights, 20, form, next_form)
            total += _weights(weights, 21, suffix, of[after, SUFFIX_2]) + _weights(weights, 28, kind, next_kind)
            total += _weights(weights, 22, traits + setting, of[after, TRAITS])
            # Only these wait for the tag before.
            total += _weights(weights, 11, tag_1, tag_2)
            by_word = _weights(weights, 12, tag_1, form) + _weights(weights, 13, tag_1, suffix)
            by_neighbour = _weights(weights, 23, traits + tag_1, of[before, TRAITS]) + _weights(
                weights, 24, tag_1, next_form
            )
            by_class = _weights(weights, 27, kind, tag_1) + _weights(weights, 29, next_kind, tag_1)
            tag_2, tag_1 = tag_1, u(best_lane((total + by_class) + (by_word + by_neighbour)))
            tags[at] = tag_1
            before_2, before, this, after = before, this, after, after_2


@helper
def _weights(weights: Array, feature: int, first: np.uint64, second: np.uint64) -> Any:
    return load(weights, weight_row(np.uint64(feature), first, second), 0)
