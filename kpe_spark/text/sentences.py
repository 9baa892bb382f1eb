"""This module finds where sentences begin, and which are written in capitals."""

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel
from kpe_spark.text.characters import BREAK, NEWLINE, UPPER
from kpe_spark.text.language import Language
from kpe_spark.text.strings import Strings
from kpe_spark.text.words import CAPITALISED, CONTENT, HAS_LOWER, HAS_UPPER, NOT_A_WORD, NUMBER, Words

PLAIN, TITLE_CASE, ALL_CAPS = range(3)

_DOT = ord(".")
_TERMINALS = tuple(map(ord, ".!?…。！？"))
_CLOSERS = tuple(map(ord, "\"')]’”»"))
_BULLETS = tuple(map(ord, "•▪◦‣●■*#-–"))
# Wrapped prose has lines between these lengths. After any other line, a capital starts something new.
_SHORT_LINE, _LONG_LINE = 32, 160


def sentence_starts(tokens: Strings, classes: Array, word: Array, words: Words, language: Language) -> Array:
    """Tells for each token whether a sentence begins with it."""
    one_capital = (words.folded.end - words.folded.start == 1) & (words.traits & CAPITALISED > 0)
    abbreviation = words.among(language.lexicon.abbreviations) | one_capital
    opener = (words.role > NUMBER) & (words.role != NOT_A_WORD) & (words.traits & CAPITALISED > 0) & ~one_capital
    starts = np.zeros(len(word), np.bool_)
    _find_starts(tokens, classes, word, abbreviation, opener, starts)
    return starts


@kernel
def _find_starts(tokens: Strings, classes: Array, word: Array, abbreviation: Array, opener: Array, out: Array) -> None:
    """`opener` marks words such as "The", which start a sentence even after an abbreviation."""
    chars, start, end = tokens
    line_start = gap_start = 0
    ended = True  # a full stop, and perhaps closing quotes, came last
    may_have_ended = False
    for token in range(len(start)):
        first = start[token]
        newlines, line_length = 0, gap_start - line_start
        for at in range(gap_start, first):
            if classes[at] >= NEWLINE and not (chars[at] == 13 and chars[at + 1] == 10):
                newlines += 2 if classes[at] == BREAK else 1
                line_start = at + 1
        if ended and token > 0 and first == gap_start and (chars[first] in _CLOSERS or chars[first] in _TERMINALS):
            gap_start = end[token]
            continue

        unwrapped = line_length < _SHORT_LINE or line_length > _LONG_LINE
        new_item = newlines == 1 and (chars[first] in _BULLETS or (unwrapped and classes[first] == UPPER))
        out[token] = ended or newlines > 1 or new_item or (may_have_ended and opener[word[token]])

        abbreviated = chars[first] == _DOT and token > 0 and first == gap_start and abbreviation[word[token - 1]]
        gap_start = end[token]
        ended = chars[first] in _TERMINALS and chars[gap_start - 1] == chars[first] and not abbreviated
        may_have_ended = chars[gap_start - 1] == _DOT


def letter_case(sentence_offsets: Array, word: Array, words: Words) -> Array:
    """Tells for each token how its sentence is written: PLAIN, TITLE_CASE or ALL_CAPS."""
    case = np.empty(len(word), np.uint8)
    _find_case(sentence_offsets, word, words.traits, words.role, case)
    return case


@kernel
def _find_case(offsets: Array, word: Array, traits: Array, role: Array, case: Array) -> None:
    for sentence in range(len(offsets) - 1):
        capitals = others = content = capitalised = 0
        for token in range(offsets[sentence], offsets[sentence + 1]):
            found = traits[word[token]]
            others += found & HAS_LOWER > 0
            capitals += found & (HAS_LOWER | HAS_UPPER) == HAS_UPPER
            if role[word[token]] == CONTENT:
                content += 1
                capitalised += found & HAS_UPPER > 0
        style = PLAIN
        if capitals > 1 and capitals > 4 * others:
            style = ALL_CAPS
        elif content > 1 and 5 * capitalised > 4 * content:
            style = TITLE_CASE
        for token in range(offsets[sentence], offsets[sentence + 1]):
            case[token] = style
