"""This module finds the acronyms that a document defines, as in "gross domestic product (GDP)" or the reverse."""

from typing import NamedTuple

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper, kernel, wide
from kpe_spark.text.batch import Batch
from kpe_spark.text.characters import DIGIT, classify
from kpe_spark.text.words import CONTENT, INNER_CAPITAL, NOT_A_WORD

_LONGEST_ACRONYM = 10
_LONGEST_WINDOW = 2 * _LONGEST_ACRONYM
_OPEN, _CLOSE = map(ord, "()")


class _Tokens(NamedTuple):
    """All but `word` have blanks at their end, which negative indices also find."""

    opening: Array
    starts: Array  # whether a sentence starts there
    is_word: Array
    word: Array


class _Spellings(NamedTuple):
    chars: Array
    is_letter: Array
    start: Array  # for each word
    end: Array


def defined_acronyms(batch: Batch) -> tuple[Array, Array]:
    """Returns the first token and the length of each acronym where it is defined, and of its long form."""
    words, tokens, folded = batch.words, batch.tokens, batch.words.folded
    short = (words.traits & INNER_CAPITAL > 0) & (folded.end - folded.start <= _LONGEST_ACRONYM)
    opening, starts = np.append(batch.opening, np.zeros(2, np.uint32)), np.append(batch.sentence_start, [True] * 2)
    is_word = np.append(batch.role != NOT_A_WORD, [False] * 2)

    brackets = np.flatnonzero(batch.opening == _OPEN)
    at = np.union1d(brackets[~starts[brackets]] - 1, brackets[brackets + 1 < len(batch.word)] + 1)
    at = at[short[batch.word[at]] & (batch.role[at] == CONTENT)]
    plural = tokens.chars[tokens.end[at] - 1] == ord(batch.language.forms.acronym_plural)
    end, length = np.zeros((2, len(at)), np.int64)
    spellings = _Spellings(folded.chars, classify(folded.chars) <= DIGIT, folded.start, folded.end)
    _find_long_forms(at, plural, _Tokens(opening, starts, is_word, batch.word), spellings, end, length)
    found = length > 0
    first = np.column_stack([at, end - length])[found].ravel()
    return first, np.column_stack([np.ones_like(at), length])[found].ravel()


@kernel
def _find_long_forms(
    acronyms: Array, plural: Array, tokens: _Tokens, spellings: _Spellings, ends: Array, lengths: Array
) -> None:
    """Finds the fewest last words of the window that begin with the acronym's first letter and hold its others in
    order.
    """
    opening, starts, is_word, word = tokens
    chars, is_letter, word_start, word_end = spellings
    for index in range(len(acronyms)):
        at = acronyms[index]
        start, end = _window(at, opening, starts, is_word)
        begin, stop = wide(word_start[word[at]]), word_end[word[at]] - plural[index]
        letters = 0
        for char in range(begin, stop):
            letters += is_letter[char]
        while begin < stop and not is_letter[begin]:
            begin += 1
        for length in range(1, min(end - start, min(letters + 5, 2 * letters)) + 1):
            if chars[word_start[word[end - length]]] != chars[begin]:
                continue
            wanted, compound = begin, length > 1
            for token in range(end - length, end):
                for char in range(word_start[word[token]], word_end[word[token]]):
                    compound |= not is_letter[char]
                    if wanted < stop and chars[char] == chars[wanted]:
                        wanted += 1
                        while wanted < stop and not is_letter[wanted]:
                            wanted += 1
            if wanted == stop and compound:  # a single word must be one: every word holds the letters of something
                ends[index], lengths[index] = end, length
                break


@helper
def _window(at: int, opening: Array, starts: Array, is_word: Array) -> tuple[int, int]:
    """Returns the words before an acronym in brackets, or those in brackets after one."""
    start = end = at - 1
    if opening[at - 1] == _OPEN and opening[at + 1] == _CLOSE and not starts[at - 1]:
        while end - start < _LONGEST_WINDOW and is_word[start - 1] and not starts[start]:
            start -= 1
    elif opening[at + 1] == _OPEN and not starts[at + 1]:
        start = end = at + 2
        while end - start < _LONGEST_WINDOW and is_word[end] and not starts[end]:
            end += 1
        if opening[end] != _CLOSE or end - start == _LONGEST_WINDOW:
            end = start
    return start, end
