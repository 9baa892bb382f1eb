"""What stands in a text but is not about its subject: formulas, citations, markup, notices and labels."""

import re
from collections.abc import Iterator

import numpy as np

from kpe_spark.arrays import Array, group_sums, ranges
from kpe_spark.text.english import headings
from kpe_spark.text.sections import Section
from kpe_spark.text.strings import Strings, decode
from kpe_spark.text.words import CAPITALISED, CONTENT, HAS_UPPER, NOT_A_WORD, NUMBER, Words

_YEAR = r"(?:19|20)\d\d[a-z]?"
_NAME = r"[A-ZÀ-Þ][^\W\d_]*[a-zß-ž](?:[-'’][^\W\d_]+)?"
_NAMES = rf"{_NAME}(?:(?:,|,?\sand|,?\s&)\s{_NAME}){{0,3}}"
_CITED = rf"(?:(?:e\.g\.|see|cf\.),?\s)?{_NAMES}(?:\set\sal\.?)?,?\s{_YEAR}(?:,\s?{_YEAR})*"
_DISPLAY = r"(?:equation|align|eqnarray|gather|multline|displaymath)\*?"

# Each opens with a fixed character, which `re` finds several times as fast as one of a set.
# Each is bounded, so time is linear, and stops at the \0 between fields.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"\$(?:\$[^$\0]{1,1000}\$\$|(?![\s$])[^$\0]{1,300}(?<![\s(])\$(?! ?\d))",  # not "$5 or US$ 6"
        rf"\\(?:[(\[](?:[^\\\0]|\\[^()\[\]\0]){{1,1000}}+\\[)\]]|begin\{{{_DISPLAY}\}}[^\0]{{1,2000}}?\\end\{{{_DISPLAY}\}}"
        r"|(?:cite\w{0,6}|\w{0,4}ref|label|begin|end|url|usepackage|documentclass)\{[^{}\0]{0,200}\}|[A-Za-z]+)",
        rf"\({_CITED}(?:;\s{_CITED}){{0,20}}\)",
        rf"\[(?:{_CITED}(?:;\s{_CITED}){{0,20}}|(?:[A-Z][A-Za-z+]{{1,12}}\d\d(?:\d\d)?[a-z]?(?:,\s?)?){{1,10}})\]",
        r"\]\([^\s()\0]{1,500}\)",  # the target of a Markdown link
        r"<(?:/?[a-z][a-z\d:]{0,15}|[a-z]{1,15}\s[a-z-]{1,30}=[^<>\0]{1,500})\s?/?>",
        r"&[a-z]{2,8};",
        *headings.NOTICES,
    )
]
_AFTER_NAMES = re.compile(r"et\sal\b"), re.compile(rf"\({_YEAR}\)")
_NAMES_BEFORE = re.compile(rf"(?<![\w-]){_NAMES}\s\Z")
_IN_A_LONGER_NAME = re.compile(rf"\b{_NAME}\s\Z")
_LONGEST_NAMES = 60

_OPERATORS = tuple(map(ord, "=<>≤≥≠≈∼∈∉⊂⊆∑∏∫±×^+"))
_DOT, _COMMA, _COLON, _OPEN = map(ord, ".,:(")


def find_apparatus(
    tokens: Strings, opening: Array, word: Array, words: Words, section: Array, sentence_start: Array
) -> Array:
    """The tokens that are part of it, in any order."""
    start, end = tokens.start.searchsorted(np.array([*_stretches(decode(tokens.chars))], np.int32).reshape(-1, 2).T)
    marked = ranges(start, end - start)
    around = _Neighbours(tokens, opening, word, words, sentence_start)
    found = around.variables(marked), around.note_numbers(), around.numbered_labels(), around.section_names(section)
    return np.concatenate([marked, *found])


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _PATTERNS:
        yield from (found.span() for found in pattern.finditer(text))
    for pattern in _AFTER_NAMES:
        for found in pattern.finditer(text):
            window = max(found.start() - _LONGEST_NAMES, 0)
            names = _NAMES_BEFORE.search(text, window, found.start())
            # "Kyoto Protocol (1997)" is no citation.
            if names and (found[0][0] == "e" or not _IN_A_LONGER_NAME.search(text, window, names.start())):
                yield names.start(), found.end()


class _Neighbours:
    """Rules on a token and those beside it. Each array has blanks at its end, which index -1 also finds."""

    def __init__(self, tokens: Strings, opening: Array, word: Array, words: Words, sentence_start: Array) -> None:
        self.word, self.words = word, words
        self.sentence_start = np.append(sentence_start, [True] * 2)
        self.role = np.append(words.role.take(word), np.full(2, 255, np.uint8))
        self.opening = np.append(opening, np.zeros(2, np.uint32))
        self.joined = np.append(tokens.start[1:] == tokens.end[:-1], [False] * 3)  # to the next token

    def _listed(self, listed: frozenset[str]) -> Array:
        return np.flatnonzero((self.words.among(listed) & (self.words.traits & CAPITALISED > 0)).take(self.word))

    def variables(self, markup: Array) -> Array:
        """Short words beside an operator, as in "xi > 0", and the f and x of f(x)."""
        length = self.words.folded.end - self.words.folded.start
        short = (self.words.role == CONTENT) & (length + (self.words.traits & HAS_UPPER > 0) <= 3)
        at = np.flatnonzero(short.take(self.word))
        opening = np.where(self.sentence_start | (self.role != NOT_A_WORD), 0, self.opening)
        opening[markup] = 0  # the > of <i>p53</i>
        before = np.isin(opening[at - 1], _OPERATORS) & ~self.sentence_start[at]
        after = np.isin(opening[at + 1], _OPERATORS)
        applied = (length[self.word[at]] == 1) & self.joined[at] & (self.opening[at + 1] == _OPEN)
        argument = (self.opening[at - 1] == _OPEN) & self.joined[at - 2] & self.joined[at - 1]
        return at[before | after | applied | (argument & (length[self.word[at]] == 1))]

    def note_numbers(self) -> Array:
        """Numbers set close after a word or its full stop, as raised citation marks come out of a PDF."""
        at = np.flatnonzero(self.role == NUMBER)
        before = self.opening[at - 1]
        return at[self.joined[at - 1] & ((before == _DOT) | (before == _COMMA) | (self.role[at - 1] == CONTENT))]

    def numbered_labels(self) -> Array:
        """Table 2, Fig. 3a, Eq. (4)."""
        at = self._listed(headings.NUMBERED_LABELS)
        number = at + 1 + (self.opening[at + 1] == _DOT) * self.joined[at]
        number += self.opening[number] == _OPEN
        is_number = (self.opening[number] >= ord("0")) & (self.opening[number] <= ord("9"))
        for between in (at + 1, np.minimum(at + 2, number), number):
            is_number &= ~self.sentence_start[between]
        return np.concatenate([at[is_number], number[is_number]])

    def section_names(self, section: Array) -> Array:
        """Headings such as "Related Work" and "METHODS:", but not "Methods of drainage"."""
        named = self._listed(headings.SECTION_WORDS)
        run_in = named[self.sentence_start[named] & (self.opening[named + 1] == _COLON) & self.joined[named]]
        at = np.flatnonzero((section == Section.HEADING) & (self.role[: len(section)] == CONTENT))
        sentence = np.flatnonzero(self.sentence_start).searchsorted(at, side="right")
        offsets = np.append(np.flatnonzero(np.diff(sentence, prepend=-1)), len(at))
        others = group_sums(~self.words.among(headings.SECTION_WORDS)[self.word[at]], offsets)
        return np.concatenate([run_in, at[np.repeat(others == 0, np.diff(offsets))]])
