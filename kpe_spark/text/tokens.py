"""The tokeniser only finds boundaries, so every token is a slice of the raw text."""

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper, kernel
from kpe_spark.text.characters import (
    APOSTROPHE,
    BREAK,
    DIGIT,
    HYPHEN,
    LOWER,
    MARK,
    NEWLINE,
    OTHER_LETTER,
    SPACE,
    UNSPACED,
    UPPER,
)
from kpe_spark.text.clitics import BEFORE, LENGTH, LONGEST_CLITIC, clitic_at, clitic_table
from kpe_spark.text.fixed_pairs import join_fixed_pairs
from kpe_spark.text.language import TokenRules
from kpe_spark.text.strings import Strings

_DOT, _COMMA, _SLASH, _COLON, _AT, _AMPERSAND, _PLUS, _SHARP, _OPEN, _CLOSE, _W = map(ord, ".,/:@&+#()w")
_UNDERSCORE, _SOFT_HYPHEN, _EN_DASH = 0x5F, 0xAD, 0x2013
_RAISED_DIGITS = tuple(map(ord, "⁰¹²³⁴⁵⁶⁷⁸⁹"))
_LONGEST_GROUP = 7
_LOOKAHEAD = max(LONGEST_CLITIC, _LONGEST_GROUP) + 1
_LONGEST_FORMULA = 24


def tokenise(chars: Array, classes: Array, rules: TokenRules) -> Strings:
    # The padding lets rules look a few characters ahead, or back from the start, with no bounds check.
    padded_chars = np.concatenate([chars, np.zeros(_LOOKAHEAD, np.uint32)])
    padded_classes = np.concatenate([classes, np.full(_LOOKAHEAD, BREAK, np.uint8)])
    start, end = np.empty(len(chars), np.int32), np.empty(len(chars), np.int32)
    count = _tokenise(padded_chars, padded_classes, clitic_table(rules.clitics), start, end)
    count = join_fixed_pairs(padded_chars, start[:count], end[:count], rules.fixed_pairs)
    return Strings(chars, start[:count].copy(), end[:count].copy())


@kernel
def _tokenise(chars: Array, classes: Array, clitics: Array, start: Array, end: Array) -> int:
    count = at = 0
    while at < len(chars):
        kind = classes[at]
        if kind >= SPACE:
            at += 1
            continue
        start[count] = at
        if (kind <= MARK and chars[at] != _UNDERSCORE) or (chars[at] == _DOT and _is_leading_dot(chars, classes, at)):
            at += 1
            while classes[at] <= MARK:
                at += 1
            if classes[at] != SPACE:
                at = _word_end(chars, classes, clitics, start[count], at)
            if classes[at - 1] >= DIGIT:
                at = _less_marks(chars, classes, start[count], at)
        elif kind == APOSTROPHE and classes[at - 1] < SPACE:
            clitic = clitic_at(chars, classes, at, clitics)
            at += clitics[clitic, LENGTH] if clitic >= 0 else 1
        else:
            at += 1
            while chars[at] == chars[at - 1] or (kind == UNSPACED and classes[at] == UNSPACED):
                at += 1
        end[count] = at
        count += 1
    return count


@helper
def _is_leading_dot(chars: Array, classes: Array, at: int) -> bool:
    """Tells whether a dot opens a word, as in .NET, .com and .05, but not in `the end .Then`."""
    after_space = classes[at - 1] >= SPACE or chars[at - 1] == _OPEN
    capitalised_word = classes[at + 1] == UPPER and classes[at + 2] != UPPER
    dot_net = chars[at + 1] == ord("N") and chars[at + 2] == ord("e") and chars[at + 3] == ord("t")
    return after_space and classes[at + 1] <= DIGIT and (not capitalised_word or (dot_net and classes[at + 4] > MARK))


@helper
def _word_end(chars: Array, classes: Array, clitics: Array, start: int, at: int) -> int:
    """Returns where the word ends whose first run of letters and digits is `chars[start:at]`."""
    if _is_address(chars, classes, start, at):
        return _address_end(chars, classes, at)
    while True:
        clitic = clitic_at(chars, classes, at, clitics) if classes[at] == APOSTROPHE else -1
        if clitic >= 0:  # the word ends before the clitic, unless the clitic is this token
            begin = at - clitics[clitic, BEFORE]
            return begin if begin > start else at + clitics[clitic, LENGTH]
        joiner = _group_length(chars, classes, start, at) if chars[at] == _OPEN else _joiner_length(chars, classes, at)
        if joiner == 0:
            break
        at += joiner
        while classes[at] <= MARK:
            at += 1
    return at + 1 if chars[at] == _DOT and _keeps_dot(chars, classes, start, at) else at


@helper
def _less_marks(chars: Array, classes: Array, start: int, end: int) -> int:
    """Returns a word's end, less the underscores of _emphasis_ and citation marks: growth¹², growth.7, growth2,3."""
    while chars[end - 1] == _UNDERSCORE:
        end -= 1
    at, is_mark = end, chars[end] == _COMMA and classes[end + 1] == DIGIT
    while at > start and (classes[at - 1] == DIGIT or chars[at - 1] in (_DOT, _EN_DASH)):
        at -= 1
        is_mark |= chars[at] in _RAISED_DIGITS or chars[at] == _EN_DASH
    is_mark = (is_mark and classes[at] == DIGIT) or chars[at] == _DOT
    if at == end or at - start < 4 or not is_mark:
        return end
    return at if classes[at - 1] == classes[at - 2] == classes[at - 3] == LOWER else end


@helper
def _joiner_length(chars: Array, classes: Array, at: int) -> int:
    """Returns how many characters from `at` belong to the word before, although they are not letters or digits."""
    char, before, after = chars[at], classes[at - 1], classes[at + 1]
    if classes[at] == HYPHEN or char == _SLASH:
        if after <= DIGIT:
            return 1
        return _line_break_length(chars, classes, at + 1, 1) if char != _EN_DASH and char != _SLASH else 0
    if chars[at - 1] == _SOFT_HYPHEN and classes[at] >= SPACE:
        return _line_break_length(chars, classes, at, 0)
    if char == _PLUS and chars[at + 1] == _PLUS:  # C++
        return 2 if before <= DIGIT else 0
    if char in (_PLUS, _SHARP):  # C#, CD4+, but not a+b
        return 1 if before <= DIGIT and after > MARK else 0
    if before > MARK or after > DIGIT:
        return 0
    if char == _DOT:  # Node.js, ASP.NET and 3.14, but not a full stop that has lost its space
        return 0 if after == UPPER and classes[at + 2] != UPPER and not _is_initial(chars, classes, at + 1) else 1
    if char == _COMMA:  # 10,000
        thousands = after == DIGIT and classes[at + 2] == DIGIT and classes[at + 3] == DIGIT
        return 1 if before == DIGIT and thousands and classes[at + 4] != DIGIT else 0
    if char == _COLON:  # 10:30
        return 1 if before == DIGIT and after == DIGIT else 0
    if char == _AMPERSAND:  # R&D, but not the &nbsp; of HTML
        return 0 if after == LOWER and classes[at + 2] == LOWER else 1
    return 1 if char == _AT or classes[at] == APOSTROPHE else 0


@helper
def _group_length(chars: Array, classes: Array, start: int, at: int) -> int:
    """Returns the length of the brackets of Ca(OH)2, Fe(III) or SU(2), and 0 for O(N), Smith(2009) or System(GPS)."""
    end = at + 1
    while classes[end] <= DIGIT and end - at < _LONGEST_GROUP:
        end += 1
    inside = classes[at + 1] == UPPER or (classes[at + 1] == DIGIT and end - at <= 3)
    if not (inside and chars[end] == _CLOSE and classes[start] == UPPER and 2 <= at - start <= _LONGEST_FORMULA):
        return 0
    for before in range(start + 1, at):
        if classes[before] == classes[before - 1] == LOWER:
            return 0
    return end + 1 - at


@helper
def _is_initial(chars: Array, classes: Array, at: int) -> bool:
    """Tells whether a lone capital follows a dot, as the S of U.S and the D of Ph.D do."""
    return classes[at + 1] > MARK and (chars[at + 1] == _DOT or classes[at - 2] == UPPER or classes[at - 3] == UPPER)


@helper
def _line_break_length(chars: Array, classes: Array, at: int, hyphen_length: int) -> int:
    """Returns the length of a hyphen and the one line break after it, where a word goes on in the next line."""
    end = at
    while classes[end] == SPACE:
        end += 1
    if classes[end] != NEWLINE:
        return 0
    end += 2 if chars[end] == 13 and chars[end + 1] == 10 else 1
    while classes[end] == SPACE:
        end += 1
    return hyphen_length + end - at if classes[end] <= DIGIT else 0


@helper
def _keeps_dot(chars: Array, classes: Array, start: int, at: int) -> bool:
    """Tells whether a word keeps its last dot, as U.S. and e.g. do, and the E. of E. coli."""
    if classes[at - 1] > OTHER_LETTER or chars[at + 1] == _DOT:
        return False
    if at - start == 1:
        return classes[start] == UPPER and classes[at + 1] >= SPACE and classes[at + 2] == LOWER
    return at - start >= 3 and chars[at - 2] == _DOT and classes[at - 3] <= OTHER_LETTER


@helper
def _is_address(chars: Array, classes: Array, start: int, at: int) -> bool:
    if chars[at] == _COLON:
        return chars[at + 1] == _SLASH and chars[at + 2] == _SLASH
    www = at - start == 3 and chars[start] == _W and chars[start + 1] == _W and chars[start + 2] == _W
    return www and chars[at] == _DOT and classes[at + 1] <= DIGIT


@helper
def _address_end(chars: Array, classes: Array, at: int) -> int:
    """A URL runs to the next space, less the punctuation at its end."""
    end = at
    while classes[at] < SPACE:
        at += 1
        if classes[at - 1] <= MARK or chars[at - 1] == _SLASH:
            end = at
    return end
