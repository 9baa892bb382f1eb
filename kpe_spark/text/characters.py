"""This module gives the class of each character, as the tokeniser sees it."""

import re
import sys
import unicodedata

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel

# Ordered, so that a kernel asks "a letter?" or "part of a word?" with one comparison.
LOWER, UPPER, OTHER_LETTER, DIGIT, MARK = range(5)  # MARK: combining accents, soft hyphens and the underscore
UNSPACED, HYPHEN, APOSTROPHE, SYMBOL = range(5, 9)  # UNSPACED: scripts written with no spaces between words
SPACE, NEWLINE, BREAK = range(9, 12)  # BREAK always ends a sentence
_UNKNOWN = 255

HYPHENS = "-\u2010\u2011\u2013"
APOSTROPHES = "'\u2019\u02bc"
INVISIBLE = "\u00ad\u200c\u200d\u2060"
_NO_BREAK_SPACES = "\u00a0\u2007\u202f"
_LONE_RETURN = re.compile("\r(?!\n)")
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")

# Filled as characters are met: classifying all of Unicode would add a second to start-up.
_classes = np.full(sys.maxunicode + 1, _UNKNOWN, np.uint8)


def plainly_spaced(text: str) -> str:
    """Returns text of the same length, with a line feed for each lone CR and a space for each no-break space."""
    if "\r" in text:
        text = _LONE_RETURN.sub("\n", text)
    if not text.isascii():
        for space in _NO_BREAK_SPACES:
            text = text.replace(space, " ")
    return text


def classify(chars: Array) -> Array:
    classes = np.empty(len(chars), np.uint8)
    if _classify(chars, _classes, classes) == _UNKNOWN:
        for code in np.unique(chars[classes == _UNKNOWN]).tolist():
            _classes[code] = _class_of(chr(code))
        _classify(chars, _classes, classes)
    return classes


@kernel
def _classify(chars: Array, table: Array, classes: Array) -> int:
    greatest = 0
    for index in range(len(chars)):
        classes[index] = table[chars[index]]
        greatest = max(greatest, classes[index])
    return greatest


def _class_of(char: str) -> int:
    category = unicodedata.category(char)
    if char in "\n\r\f\v\x85\u2028":
        return NEWLINE
    if char.isspace() or char in "\u200b\u200e\u200f\ufeff":
        return BREAK if char == "\u2029" else SPACE
    if category in ("Cc", "Cs"):
        return BREAK
    if char in HYPHENS:
        return HYPHEN
    if char in APOSTROPHES:
        return APOSTROPHE
    if category[0] in "LM" and unicodedata.name(char, "").startswith(_UNSPACED_SCRIPTS):
        return UNSPACED
    if category[0] == "M" or char in INVISIBLE or char == "_":
        return MARK
    if category[0] == "L":
        return {"Ll": LOWER, "Lu": UPPER, "Lt": UPPER}.get(category, OTHER_LETTER)
    return DIGIT if char.isdigit() else SYMBOL
