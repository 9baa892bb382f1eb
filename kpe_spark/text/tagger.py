"""A part-of-speech tagger: a greedy averaged perceptron over hashed features."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kpe_spark import bundled
from kpe_spark.arrays import Array
from kpe_spark.compiled import kernel
from kpe_spark.lookup import Lookup
from kpe_spark.text.strings import hash_chars, scramble
from kpe_spark.text.words import Words

TAGS = ("NN", "NNS", "NNP", "JJ", "VBG", "VBN", "VB", "RB", "IN", "DT", "CC", "CD", "POS", "PRP", "PUNCT", "OTHER")
NN, NNS, NNP, JJ, VBG, VBN, VB, RB, IN, DT, CC, CD, POS, PRP, PUNCT, OTHER = range(len(TAGS))
TAG_COUNT = len(TAGS)

ROW_BITS = 18
FEATURE_COUNT = 31
CLASS_BITS = 9

# Columns of a word's attributes.
_FORM, _TRAITS, _STEM, _LAST_PART, _PREFIX_1, _PREFIX_3, _SUFFIX_1, _SUFFIX_2, _SUFFIX_3, _SUFFIX_4 = range(10)
_FINE_CLASS, _COARSE_CLASS = 10, 11
_HYPHEN = ord("-")
_PAIR = np.uint64(0x9E3779B97F4A7C15)
_SPREAD = np.uint64(0xBF58476D1CE4E5B9)


class Tagger(NamedTuple):
    weights: Array  # a row of int8 for each feature hash, with a column for each tag
    # Words that unlabelled text uses alike share a class, which speaks for those that no treebank has.
    word_classes: Lookup  # by folded spelling: the coarse class, shifted by CLASS_BITS, plus the fine one

    def tag(self, sentence_offsets: Array, word: Array, words: Words, case: Array) -> Array:
        tags = np.empty(len(word), np.uint8)
        rows, scores = np.empty(FEATURE_COUNT, np.uint32), np.empty(TAG_COUNT, np.int32)
        _tag(sentence_offsets, word, word_attributes(words, self.word_classes), case, self.weights, rows, scores, tags)
        return tags


@cache
def bundled_tagger() -> Tagger:
    arrays = bundled.arrays("tagger.npz")
    return Tagger(arrays["weights"], Lookup.unpack(arrays["word_classes"]))


def word_attributes(words: Words, word_classes: Lookup) -> Array:
    """A row of hashes for each word, and a last row of zeros for the edge of a sentence."""
    attributes = np.zeros((len(words.traits) + 1, _COARSE_CLASS + 1), np.uint64)
    coarse, fine = np.divmod(word_classes[words.folded_hash].astype(np.uint64), 1 << CLASS_BITS)
    attributes[:-1, _COARSE_CLASS], attributes[:-1, _FINE_CLASS] = coarse + 1, fine + 1
    attributes[:-1, _FORM], attributes[:-1, _STEM] = words.folded_hash, words.key_hash
    attributes[:-1, _TRAITS] = words.traits + 1
    _hash_affixes(words.folded.chars, words.folded.start, words.folded.end, attributes)
    return attributes


@kernel
def _hash_affixes(chars: Array, start: Array, end: Array, attributes: Array) -> None:
    for word in range(len(start)):
        first, last = start[word], end[word]
        part = last
        while part > first and chars[part - 1] != _HYPHEN:
            part -= 1
        attributes[word, _TRAITS] = scramble(attributes[word, _TRAITS])
        attributes[word, _LAST_PART] = hash_chars(chars, part, last)
        attributes[word, _PREFIX_1] = hash_chars(chars, first, min(first + 1, last))
        attributes[word, _PREFIX_3] = hash_chars(chars, first, min(first + 3, last))
        for length in range(1, 5):
            attributes[word, _SUFFIX_1 + length - 1] = hash_chars(chars, max(last - length, first), last)


@kernel
def _row(template: int, first: np.uint64, second: np.uint64) -> np.uint64:
    mixed = (np.uint64(first) * _PAIR + np.uint64(second)) * _PAIR + np.uint64(template) * _SPREAD
    return ((mixed ^ (mixed >> np.uint64(32))) * _SPREAD) >> np.uint64(64 - ROW_BITS)


@kernel
def feature_rows(at: int, start: int, end: int, word: Array, of: Array, case: Array, tags: Array, rows: Array) -> None:
    """The rows of weights that speak about token `at` of the sentence from `start` to `end`."""
    edge, none = len(of) - 1, np.uint64(0)
    this = word[at]
    before, before_2 = word[at - 1] if at > start else edge, word[at - 2] if at > start + 1 else edge
    after, after_2 = word[at + 1] if at + 1 < end else edge, word[at + 2] if at + 2 < end else edge
    tag_1 = np.uint64(tags[at - 1] if at > start else TAG_COUNT)
    tag_2 = np.uint64(tags[at - 2] if at > start + 1 else TAG_COUNT)
    setting = np.uint64(2 * case[at] + (at == start))  # what a capital letter means here

    rows[0] = _row(0, of[this, _FORM], none)
    rows[1] = _row(1, of[this, _STEM], none)
    rows[2] = _row(2, of[this, _LAST_PART], none)
    rows[3] = _row(3, of[this, _PREFIX_1], of[this, _TRAITS])
    rows[4] = _row(4, of[this, _PREFIX_3], none)
    rows[5] = _row(5, of[this, _SUFFIX_1], of[this, _TRAITS])
    rows[6] = _row(6, of[this, _SUFFIX_2], none)
    rows[7] = _row(7, of[this, _SUFFIX_3], none)
    rows[8] = _row(8, of[this, _SUFFIX_4], none)
    rows[9] = _row(9, of[this, _TRAITS], setting)
    rows[10] = _row(10, of[this, _FORM], of[this, _TRAITS])
    rows[11] = _row(11, tag_1, tag_2)
    rows[12] = _row(12, tag_1, of[this, _FORM])
    rows[13] = _row(13, tag_1, of[this, _SUFFIX_2])
    rows[14] = _row(14, of[before, _FORM], none)
    rows[15] = _row(15, of[before, _SUFFIX_3], none)
    rows[16] = _row(16, of[before_2, _FORM], none)
    rows[17] = _row(17, of[after, _FORM], none)
    rows[18] = _row(18, of[after, _SUFFIX_3], none)
    rows[19] = _row(19, of[after_2, _FORM], none)
    rows[20] = _row(20, of[this, _FORM], of[after, _FORM])
    rows[21] = _row(21, of[this, _SUFFIX_2], of[after, _SUFFIX_2])
    rows[22] = _row(22, of[this, _TRAITS] + setting, of[after, _TRAITS])
    rows[23] = _row(23, of[this, _TRAITS] + tag_1, of[before, _TRAITS])
    rows[24] = _row(24, tag_1, of[after, _FORM])
    rows[25] = _row(25, of[this, _FINE_CLASS], none)
    rows[26] = _row(26, of[after, _FINE_CLASS], none)
    rows[27] = _row(27, of[this, _COARSE_CLASS], tag_1)
    rows[28] = _row(28, of[this, _COARSE_CLASS], of[after, _COARSE_CLASS])
    rows[29] = _row(29, of[after, _COARSE_CLASS], tag_1)
    rows[30] = _row(30, of[after_2, _COARSE_CLASS], none)


@kernel
def best_tag(weights: Array, rows: Array, scores: Array) -> int:
    for candidate in range(TAG_COUNT):
        scores[candidate] = 0
    for feature in range(FEATURE_COUNT):
        row = rows[feature]
        for candidate in range(TAG_COUNT):
            scores[candidate] += weights[row, candidate]
    best = 0
    for candidate in range(1, TAG_COUNT):
        if scores[candidate] > scores[best]:
            best = candidate
    return best


@kernel
def _tag(
    offsets: Array, word: Array, attributes: Array, case: Array, weights: Array, rows: Array, scores: Array, tags: Array
) -> None:
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        for at in range(start, end):
            feature_rows(at, start, end, word, attributes, case, tags, rows)
            tags[at] = best_tag(weights, rows, scores)
