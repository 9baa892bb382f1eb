"""This module finds the titles in a list of references."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from kpe_spark.text.language import Apparatus, Language

_LONGEST_ENTRY = 600

_BRACKETED = re.compile(r"\n[ \t]*\[[^\]\n]{1,30}\]")
_NUMBERED = re.compile(r"\n[ \t]*\d{1,3}\.\s")
_AUTHOR_FIRST = re.compile(r"\n[ \t]*(?=[A-Z][\w'-]{1,30},? [A-Z](?:[.,]|[A-Z]?[ ,:])|[A-Z]\. )")
_LINE = re.compile(r"\n")

_QUOTED = re.compile(r'(?:["“]|``)([^"“”]{8,}?)[,.]?(?:["”]|\'\')')
_INITIALS_AND_COLON = re.compile(r"[^:]{0,60} [A-Z]{1,2}:\s+")


class _Worded(NamedTuple):
    """These patterns hold a language's words."""

    field: re.Pattern[str]  # a stretch between the marks that separate authors, year, title and venue
    word: re.Pattern[str]
    name_list: re.Pattern[str]


@cache
def _worded(apparatus: Apparatus, conjunction: str) -> _Worded:
    return _Worded(
        re.compile(rf"[^\s.,:()](?:[^.,?()]+|\.(?=\w)|,(?!\s+(?:{apparatus.venue}|[A-Z\d])))*"),
        re.compile(rf"\b(?!(?:{apparatus.name_joiners})\b)[^\W\d_]{{2,}}"),
        re.compile(rf"\s{conjunction}\s|&|\set\sal|\s[A-Z]{{1,2}}$"),
    )


def reference_titles(text: str, start: int, end: int, language: Language) -> Iterator[tuple[int, int]]:
    """Yields the span of each title in the references at `text[start:end]`."""
    worded = _worded(language.apparatus, language.lexicon.conjunction)
    for entry_start, entry_end in _entries(text, start, end):
        if title := _title(text, entry_start, min(entry_end, entry_start + _LONGEST_ENTRY), worded):
            yield title


def _entries(text: str, start: int, end: int) -> list[tuple[int, int]]:
    lines = text.count("\n", start, end)
    for marker in (_BRACKETED, _NUMBERED, _AUTHOR_FIRST, _LINE):
        marks = [mark.span() for mark in marker.finditer(text, start, end)]
        if len(marks) * 8 > lines:
            return [(mark[1], following[0]) for mark, following in pairwise([*marks, (end, end)])]
    return []


def _title(text: str, start: int, end: int, worded: _Worded) -> tuple[int, int] | None:
    """Returns what is in quotes, or else the first field that does not read as names."""
    if quoted := _QUOTED.search(text, start, end):
        return quoted.span(1)
    for field in worded.field.finditer(text, start, end):
        authors = _INITIALS_AND_COLON.match(text, *field.span())  # Smith J: The title
        field_start = authors.end() if authors else field.start()
        words = worded.word.findall(text, field_start, field.end())
        if len(words) < 2:
            continue
        has_lower_case_word = any(word.islower() and len(word) > 2 for word in words[1:])
        if has_lower_case_word or (len(words) > 2 and not worded.name_list.search(text, field_start, field.end())):
            return field_start, field.end()
    return None
