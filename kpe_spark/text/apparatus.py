"""The apparatus stands in a text but is not about its subject: formulas, citations, markup, notices and labels."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from kpe_spark.kernels.arrays import Array, group_sums, ranges
from kpe_spark.text.batch import Batch
from kpe_spark.text.language import Apparatus, WordSet
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.strings import decode
from kpe_spark.text.words import CAPITALISED, CONTENT, HAS_UPPER, NOT_A_WORD, NUMBER

_YEAR = r"(?:19|20)\d\d[a-z]?"
_NAME = r"[A-ZÀ-Þ][^\W\d_]*[a-zß-ž](?:[-'’][^\W\d_]+)?"
_DISPLAY = r"(?:equation|align|eqnarray|gather|multline|displaymath)\*?"
TO_THE_STOP = r"(?:[^.\0]|\.(?=\w)){0,400}"
TO_THE_LINE_END = r"(?:[^.\n\0]|\.(?=\w)){0,100}"

# Each pattern is bounded, so that time is linear, and stops at the \0 between fields.
_MARKUP = (
    r"\$(?:\$[^$\0]{1,1000}\$\$|(?![\s$])[^$\0]{1,300}(?<![\s(])\$(?! ?\d))",  # not "$5 or US$ 6"
    rf"\\(?:[(\[](?:[^\\\0]|\\[^()\[\]\0]){{1,1000}}+\\[)\]]|begin\{{{_DISPLAY}\}}[^\0]{{1,2000}}?\\end\{{{_DISPLAY}\}}"
    r"|(?:cite\w{0,6}|\w{0,4}ref|label|begin|end|url|usepackage|documentclass)\{[^{}\0]{0,200}\}|[A-Za-z]+)",
    r"\]\([^\s()\0]{1,500}\)",  # the target of a Markdown link
    r"<(?:/?[a-z][a-z\d:]{0,15}|[a-z]{1,15}\s[a-z-]{1,30}=[^<>\0]{1,500})\s?/?>",
    r"&[a-z]{2,8};",
    rf"©{TO_THE_LINE_END}",
)
_ET = frozenset(["et"])  # of the Latin "et al."
_IN_A_LONGER_NAME = re.compile(rf"\b{_NAME}\s\Z")
_LONGEST_NAMES = 60

_IS_OPERATOR = np.bincount(list(map(ord, "=<>≤≥≠≈∼∈∉⊂⊆∑∏∫±×^+")), minlength=1 << 14) > 0
_DOT, _COMMA, _COLON, _OPEN = map(ord, ".,:(")


class _Patterns(NamedTuple):
    by_opening: dict[str, re.Pattern[str]]  # by the character that each opens with
    worded: re.Pattern[str]  # opens with a word, so it is tried only at that word's tokens
    names_before: re.Pattern[str]


@cache
def _patterns(apparatus: Apparatus, conjunction: str) -> _Patterns:
    names = rf"{_NAME}(?:(?:,|,?\s{conjunction}|,?\s&)\s{_NAME}){{0,3}}"
    cited = rf"(?:(?:{apparatus.before_citation}),?\s)?{names}(?:\set\sal\.?)?,?\s{_YEAR}(?:,\s?{_YEAR})*"
    citations = rf"{cited}(?:;\s{cited}){{0,20}}"
    bracketed = (
        rf"\((?:{citations}\)|(?P<after_names>{_YEAR})\)|[Cc]\) (?:19|20)\d\d [A-Z]{TO_THE_LINE_END})",
        rf"\[(?:{citations}|(?:[A-Z][A-Za-z+]{{1,12}}\d\d(?:\d\d)?[a-z]?(?:,\s?)?){{1,10}})\]",
    )
    return _Patterns(
        {pattern.removeprefix("\\")[0]: re.compile(pattern) for pattern in (*_MARKUP, *bracketed)},
        re.compile("|".join([r"(?P<after_names>et)\sal\b", *apparatus.notices])),
        re.compile(rf"(?<![\w-]){names}\s\Z"),
    )


def find_apparatus(batch: Batch) -> Array:
    """Returns the tokens that are part of the apparatus, in any order."""
    tokens, words, language = batch.tokens, batch.words, batch.language
    may_open = (words.among(language.apparatus.notice_openings) & (words.traits & CAPITALISED > 0)) | words.among(_ET)
    patterns = _patterns(language.apparatus, language.lexicon.conjunction)
    stretches = _stretches(decode(tokens.chars), tokens.start[may_open.take(batch.word)].tolist(), patterns)
    start, end = tokens.start.searchsorted(np.array([*stretches], np.int32).reshape(-1, 2).T)
    marked, around = ranges(start, end - start), _Neighbours(batch)
    labels = around.numbered_labels(language.apparatus.numbered_labels)
    section_names = around.section_names(batch.section, language.headings.section_words)
    return np.concatenate([marked, around.variables(marked), around.note_numbers(), labels, section_names])


def _stretches(text: str, word_starts: list[int], patterns: _Patterns) -> Iterator[tuple[int, int]]:
    for found in chain(filter(None, map(patterns.worded.match, repeat(text), word_starts)), _marked(text, patterns)):
        if not found.lastgroup:
            yield found.span()
            continue
        window = max(found.start() - _LONGEST_NAMES, 0)
        names = patterns.names_before.search(text, window, found.start())
        # "Kyoto Protocol (1997)" is no citation.
        if names and (found[0][0] == "e" or not _IN_A_LONGER_NAME.search(text, window, names.start())):
            yield names.start(), found.end()


def _marked(text: str, patterns: _Patterns) -> Iterator[re.Match[str]]:
    """Yields what `finditer` would, but `find` passes over text many times as fast."""
    for opening, pattern in patterns.by_opening.items():
        at = text.find(opening)
        while at >= 0:
            if found := pattern.match(text, at):
                yield found
            at = text.find(opening, found.end() if found else at + 1)


class _Neighbours:
    """These rules read a token and those beside it. Each array has blanks at its end, which index -1 also finds."""

    def __init__(self, batch: Batch) -> None:
        self.word, self.words, tokens = batch.word, batch.words, batch.tokens
        self.sentence_start = np.append(batch.sentence_start, [True] * 2)
        self.role = np.append(self.words.role.take(self.word), np.full(2, 255, np.uint8))
        self.opening = np.append(batch.opening, np.zeros(2, np.uint32))
        self.joined = np.append(tokens.start[1:] == tokens.end[:-1], [False] * 3)  # to the next token

    def _listed(self, listed: frozenset[str]) -> Array:
        return np.flatnonzero((self.words.among(listed) & (self.words.traits & CAPITALISED > 0)).take(self.word))

    def variables(self, markup: Array) -> Array:
        """Finds short words beside an operator, as in "xi > 0", and the f and x of f(x)."""
        length = self.words.folded.end - self.words.folded.start
        short = (self.words.role == CONTENT) & (length + (self.words.traits & HAS_UPPER > 0) <= 3)
        at = np.flatnonzero(short.take(self.word))
        operator = _IS_OPERATOR.take(self.opening, mode="clip") & (self.role == NOT_A_WORD) & ~self.sentence_start
        operator[markup] = False  # the > of <i>p53</i>
        before, after = operator[at - 1] & ~self.sentence_start[at], operator[at + 1]
        applied = (length[self.word[at]] == 1) & self.joined[at] & (self.opening[at + 1] == _OPEN)
        argument = (self.opening[at - 1] == _OPEN) & self.joined[at - 2] & self.joined[at - 1]
        return at[before | after | applied | (argument & (length[self.word[at]] == 1))]

    def note_numbers(self) -> Array:
        """Finds numbers set close after a word or its full stop, as raised citation marks come out of a PDF."""
        at = np.flatnonzero(self.role == NUMBER)
        before = self.opening[at - 1]
        return at[self.joined[at - 1] & ((before == _DOT) | (before == _COMMA) | (self.role[at - 1] == CONTENT))]

    def numbered_labels(self, labels: WordSet) -> Array:
        """Finds labels such as Table 2, Fig. 3a and Eq. (4)."""
        at = self._listed(labels)
        number = at + 1 + (self.opening[at + 1] == _DOT) * self.joined[at]
        number += self.opening[number] == _OPEN
        is_number = (self.opening[number] >= ord("0")) & (self.opening[number] <= ord("9"))
        for between in (at + 1, np.minimum(at + 2, number), number):
            is_number &= ~self.sentence_start[between]
        return np.concatenate([at[is_number], number[is_number]])

    def section_names(self, section: Array, section_words: WordSet) -> Array:
        """Finds headings such as "Related Work" and "METHODS:", but not "Methods of drainage"."""
        named = self._listed(section_words)
        run_in = named[self.sentence_start[named] & (self.opening[named + 1] == _COLON) & self.joined[named]]
        at = np.flatnonzero((section == Section.HEADING) & (self.role[: len(section)] == CONTENT))
        sentence = np.flatnonzero(self.sentence_start).searchsorted(at, side="right")
        offsets = np.append(np.flatnonzero(np.diff(sentence, prepend=-1)), len(at))
        others = group_sums(~self.words.among(section_words)[self.word[at]], offsets)
        return np.concatenate([run_in, at[np.repeat(others == 0, np.diff(offsets))]])
