"""This module finds the heading lines of a paper in plain text, and the section that each opens."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kpe_spark.text.language import Headings, WordSet
from kpe_spark.text.section_kinds import Section


class Heading(NamedTuple):
    start: int
    end: int
    opens: Section | None  # None for a subsection, which stays in its section


_RUN_IN = re.compile(r" ?[:.—–-]")  # "Abstract—We show ..."
_RUNS_IN = (Section.ABSTRACT, Section.METADATA)
_NUMBER = r"\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,4}\."
_NOT_A_HEADING = re.compile(r"[=<>≤≥∈∑{}@|]|[.,;]$|[a-z]{2}\. |\d[ ,]+\d|\d{4}")
_CAPITALS_LINE = re.compile(r"\n[A-Z][A-Z ,&:-]{2,60}(?=\r?\n)")
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV", "XV")


class HeadingFinder:
    def __init__(self, headings: Headings, stop_words: WordSet) -> None:
        names = {
            Section.ABSTRACT: headings.abstract,
            Section.INTRODUCTION: headings.introduction,
            Section.RELATED_WORK: headings.related_work,
            Section.CONCLUSION: headings.conclusion,
            Section.REFERENCES: headings.references,
            Section.METADATA: headings.metadata,
            Section.BODY: headings.body,
        }
        self._named = re.compile("|".join(rf"(?P<{opens.name}>(?:{name})\b)" for opens, name in names.items()), re.I)
        opening = rf"(?P<number>{_NUMBER})[ \t]+|(?={headings.initial})(?=(?i:{'|'.join(names.values())}))"
        self._line = re.compile(rf"\n[ \t\f]*+(?:{opening})(?P<name>{headings.initial}[^\n]*)")
        self._conclusion = re.compile(headings.conclusion, re.I)
        self._late_conclusion = re.compile(headings.late_conclusion, re.I)
        self._early_introduction = re.compile(headings.early_introduction, re.I)
        self._continuation = re.compile(headings.continuation, re.I)
        self._sentence_openers, self._stop_words = headings.sentence_openers, stop_words

    def headings(self, text: str) -> Iterator[Heading]:
        chapter = 0  # the number of the last top-level heading
        current = None
        resume = 0
        for line in self._line.finditer("\n" + text):  # so offsets in `line` are one too high
            start, end = line.start(), line.start("name") - 1 + len(line["name"].rstrip())
            name = text[line.start("name") - 1 : end]
            if start < resume or name[0].islower():
                continue
            if not line["number"]:
                if not (unnumbered := self._unnumbered(name, current)):
                    continue
                opens: Section | None = unnumbered[0]
                end += unnumbered[1] - len(name)
            else:
                number, _, subsection = line["number"].rstrip(".").partition(".")
                order = _ROMAN.index(number) + 1 if number in _ROMAN else int(number) if number.isdigit() else -1
                opens = self._opened_by(name.rstrip(".:"), current)
                known = opens is not Section.BODY and self._is_only_a_name(name)
                in_order = order in (chapter, chapter + 1) if subsection else chapter < order <= chapter + 2
                if not known and (current is Section.REFERENCES or not in_order or not self._reads_as_heading(name)):
                    continue
                if not subsection:
                    chapter = order
                elif order == chapter:
                    opens = opens if opens is Section.RELATED_WORK else None
                else:
                    chapter = order
                if name.isupper() and (wrapped := _CAPITALS_LINE.match(text, line.end() - 1)):
                    end = end if self._named.fullmatch(wrapped[0].strip()) else wrapped.end()
            current, resume = (current if opens is None else opens), end
            yield Heading(start, end, opens)

    def _unnumbered(self, name: str, current: Section | None) -> tuple[Section, int] | None:
        """Returns the section that a line with no number opens, and the length of its heading."""
        opens = self._opened_by(name, current)
        if self._is_only_a_name(name) and (not name.endswith(".") or opens in _RUNS_IN or name.isupper()):
            return opens, len(name)
        known = self._named.match(name)
        if known and opens in _RUNS_IN and (run_in := _RUN_IN.match(name, known.end())):
            return (opens, run_in.end()) if not name[run_in.end() : run_in.end() + 1].islower() else None
        return None

    def _is_only_a_name(self, name: str) -> bool:
        known = self._conclusion.match(name) or self._named.match(name)
        if not known:
            return False
        return bool(self._continuation.fullmatch(name, known.end()))

    def _opened_by(self, name: str, current: Section | None) -> Section:
        if self._conclusion.search(name):
            return Section.CONCLUSION
        known = self._named.match(name)
        opens = Section[known.lastgroup] if known and known.lastgroup else Section.BODY
        past_the_front = current not in (None, Section.ABSTRACT, Section.METADATA)
        if opens is Section.ABSTRACT and past_the_front:  # "Summary" at the end, or "Abstract Syntax" on the way
            return Section.CONCLUSION if self._late_conclusion.match(name) else Section.BODY
        if opens is Section.INTRODUCTION and past_the_front:
            return Section.BODY
        return Section.INTRODUCTION if not past_the_front and self._early_introduction.fullmatch(name) else opens

    def _reads_as_heading(self, name: str) -> bool:
        """Tells a heading from the first line of a numbered item, or from a row of a table."""
        words = name.split()
        if len(name) > 80 or _NOT_A_HEADING.search(name) or not any(len(word) > 3 for word in words):
            return False
        capitalised = all(not word.islower() or word in self._stop_words for word in words)
        return capitalised or (len(words) <= 6 and words[0].lower() not in self._sentence_openers)


heading_finder = cache(HeadingFinder)
