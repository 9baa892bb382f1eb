"""The part-of-speech tagger is a greedy averaged perceptron over hashed features."""

from functools import cache
from typing import NamedTuple

import numpy as np

from kpe_spark.bundled import Asset
from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper, kernel, wide
from kpe_spark.kernels.lanes import best_lane, load, prefetch, splat, store
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.text.strings import hash_chars, scramble
from kpe_spark.text.tags import TAG_COUNT
from kpe_spark.text.words import Words

ROW_BITS = 18
CLASS_BITS = 9

# Columns of a word's attributes. The first four are those that features pair with another word's, or with a tag.
FORM, TRAITS, SUFFIX_2, COARSE_CLASS, FINE_CLASS, STEM, LAST_PART, PREFIX_1, PREFIX_3, SUFFIX_1 = range(10)
SUFFIX_3, SUFFIX_4, _NOTHING = range(10, 13)
_IN_PAIRS = np.arange(4)

# The features that read one word: their number, where the word stands, and two of its attributes.
# Their weights are summed once for each distinct word. scripts/build/tagger_features.py spells out every feature.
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
_PAIRED = 12  # features that read two words, or a tag
_RUNS = 12
_HYPHEN = ord("-")
_PAIR = np.uint64(0x9E3779B97F4A7C15)
_SPREAD = np.uint64(0xBF58476D1CE4E5B9)


class _Text(NamedTuple):
    starts: Array  # for each token and two more, whether a sentence starts there
    word: Array
    case: Array
    attributes: Array  # for each word, those that features pair


class Tagger(NamedTuple):
    weights: Array  # a row of int8 for each feature hash, with a column for each tag
    # Words that unlabelled text uses alike share a class, which speaks for those that no treebank has.
    word_classes: Lookup  # by folded spelling: the coarse class, shifted by CLASS_BITS, plus the fine one

    def tag(self, sentence_offsets: Array, word: Array, words: Words, case: Array) -> Array:
        attributes = word_attributes(words, self.word_classes)
        word_scores = np.zeros((len(attributes), _PLACES * TAG_COUNT), np.int16)
        _score_words(attributes, _OF_ONE_WORD, self.weights, word_scores)
        # Each tag waits for the one before, so several runs of sentences take turns while memory answers.
        bounds = sentence_offsets[np.linspace(0, len(sentence_offsets) - 1, _RUNS + 1).astype(np.int64)]
        starts = np.zeros(len(word) + 2, np.bool_)
        starts[sentence_offsets] = True
        tags, rows = np.empty(len(word), np.uint8), np.empty((_RUNS, _PLACES + _PAIRED), np.uint32)
        text = _Text(starts, word, case, attributes.take(_IN_PAIRS, axis=1))
        _tag(bounds, text, word_scores, self.weights, rows, tags)
        return tags


@cache
def load_tagger(asset: Asset) -> Tagger:
    arrays = asset.arrays()
    return Tagger(arrays["weights"], Lookup.unpack(arrays["word_classes"]))


def word_attributes(words: Words, word_classes: Lookup) -> Array:
    """Returns a row of hashes for each word, and a last row of zeros for the edge of a sentence."""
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
        first, last = wide(start[word]), wide(end[word])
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
    for word in range(len(attributes)):
        this, later = attributes[word], attributes[min(word + 2, len(attributes) - 1)]
        for feature in range(len(features)):
            number, one, other = features[feature, 0], features[feature, 2], features[feature, 3]
            prefetch(weights, weight_row(number, later[one], later[other]))
            column, row = wide(features[feature, 1]) * TAG_COUNT, weight_row(number, this[one], this[other])
            store(scores, word, column, load(scores, word, column) + load(weights, row, 0))


@kernel
def _tag(bounds: Array, text: _Text, scores: Array, weights: Array, rows: Array, tags: Array) -> None:
    starts, word, case, of = text
    step, unfinished = 0, True
    while unfinished:
        unfinished = False
        for run in range(_RUNS):
            if bounds[run] + step < bounds[run + 1]:
                _find_rows(bounds[run] + step, starts, word, of, case, tags, rows[run])
                for feature in range(_PLACES, _PLACES + _PAIRED):
                    prefetch(weights, rows[run, feature])
                prefetch(scores, rows[run, _AFTER_2])
                unfinished = True
        for run in range(_RUNS):
            if bounds[run] + step < bounds[run + 1]:
                total = splat(0)
                for place in range(_PLACES):
                    total += load(scores, rows[run, place], place * TAG_COUNT)
                for feature in range(_PLACES, _PLACES + _PAIRED, 2):
                    total += load(weights, rows[run, feature], 0) + load(weights, rows[run, feature + 1], 0)
                tags[bounds[run] + step] = best_lane(total)
        step += 1


@helper
def _find_rows(at: int, starts: Array, word: Array, of: Array, case: Array, tags: Array, rows: Array) -> None:
    """Notes the words around a token, and then its rows of weights for the features that pair two things."""
    u, edge, last = np.uint64, np.uint64(len(of) - 1), len(word) - 1
    first, second = starts[at], starts[at] | starts[at - 1]
    final, last_but_one = starts[at + 1], starts[at + 1] | starts[at + 2]
    before, before_2 = u(word[max(at - 1, 0)]), u(word[max(at - 2, 0)])
    this, after, after_2 = u(word[at]), u(word[min(at + 1, last)]), u(word[min(at + 2, last)])
    before, after = edge if first else before, edge if final else after
    rows[_BEFORE_2], rows[_BEFORE], rows[_THIS] = edge if second else before_2, before, this
    rows[_AFTER], rows[_AFTER_2] = after, edge if last_but_one else after_2

    tag_1, tag_2 = u(TAG_COUNT if first else tags[at - 1]), u(TAG_COUNT if second else tags[at - 2])
    setting = u(2 * case[at] + first)  # what a capital letter means here
    form, traits, suffix, kind = of[this, FORM], of[this, TRAITS], of[this, SUFFIX_2], of[this, COARSE_CLASS]
    next_form, next_kind = of[after, FORM], of[after, COARSE_CLASS]
    rows[5], rows[6] = weight_row(9, traits, setting), weight_row(11, tag_1, tag_2)
    rows[7], rows[8] = weight_row(12, tag_1, form), weight_row(13, tag_1, suffix)
    rows[9], rows[10] = weight_row(20, form, next_form), weight_row(21, suffix, of[after, SUFFIX_2])
    rows[11] = weight_row(22, traits + setting, of[after, TRAITS])
    rows[12] = weight_row(23, traits + tag_1, of[before, TRAITS])
    rows[13], rows[14] = weight_row(24, tag_1, next_form), weight_row(27, kind, tag_1)
    rows[15], rows[16] = weight_row(28, kind, next_kind), weight_row(29, next_kind, tag_1)
