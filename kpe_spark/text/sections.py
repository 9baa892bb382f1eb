"""The sections of a paper in plain text, found from its heading lines."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from kpe_spark.text.english import headings
from kpe_spark.text.english.lexicon import STOP_WORDS
from kpe_spark.text.references import reference_titles


class Section(IntEnum):
    TITLE = 0
    ABSTRACT = 1
    INTRODUCTION = 2
    RELATED_WORK = 3
    BODY = 4  # also all of a text that has no headings
    CONCLUSION = 5
    HEADING = 6
    REFERENCES = 7
    REFERENCE_TITLE = 8
    METADATA = 9  # authors, subject codes, acknowledgements


class _Heading(NamedTuple):
    start: int
    end: int
    opens: Section | None  # None for a subsection, which stays in its section


_LONGEST_FRONT_MATTER = 2500
_LONGEST_TITLE = 200

_NAMES = {
    Section.ABSTRACT: f"{headings.ABSTRACT}|{headings.KEYWORDS}",
    Section.INTRODUCTION: headings.INTRODUCTION,
    Section.RELATED_WORK: headings.RELATED_WORK,
    Section.CONCLUSION: headings.CONCLUSION,
    Section.REFERENCES: headings.REFERENCES,
    Section.METADATA: headings.METADATA,
    Section.BODY: headings.BODY,
}
_NAMED = re.compile("|".join(rf"(?P<{section.name}>(?:{name})\b)" for section, name in _NAMES.items()), re.I)
_CONCLUSION = re.compile(headings.CONCLUSION, re.I)
_CONTINUATION = re.compile(rf"(?:{headings.CONTINUATION})?[.:]?", re.I)
_RUN_IN = re.compile(r" ?[:.—–-]")  # "Abstract—We show ..."
_RUNS_IN = (Section.ABSTRACT, Section.METADATA)

_NUMBER = r"\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,4}\."
_LINE = re.compile(
    rf"\n[ \t\f]*+(?:(?P<number>{_NUMBER})[ \t]+|(?=[A-Z])(?=(?i:{'|'.join(_NAMES.values())})))(?P<name>[A-Z][^\n]*)"
)
_NOT_A_HEADING = re.compile(r"[=<>≤≥∈∑{}@|]|[.,;]$|[a-z]{2}\. |\d[ ,]+\d|\d{4}")
_CAPITALS_LINE = re.compile(r"\n[A-Z][A-Z ,&:-]{2,60}(?=\r?\n)")
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV", "XV")

_FIRST_LINE = re.compile(r"\s*([^\n]*)\n")
_NOT_A_TITLE = re.compile(rf"@|[∗*†‡].|,.*,|\b[A-Z]\.|(?i:{headings.AFFILIATION})")
_COMMON_WORD = re.compile(headings.COMMON_WORD_ENDING, re.I)


def find_sections(text: str, has_title: bool = False) -> list[tuple[int, Section]]:
    """Where each stretch of `text` starts and which section it is, in order from offset 0."""
    if "\n" not in text:
        return [(0, Section.BODY)]
    found = list(_headings(text))
    first = found[0] if found else _Heading(len(text), len(text), None)
    is_paper = first.opens in (Section.ABSTRACT, Section.INTRODUCTION) and first.start < _LONGEST_FRONT_MATTER
    title_end = 0 if has_title else _title_end(text, first.start, is_paper)

    current = Section.METADATA if is_paper and first.opens is Section.ABSTRACT else Section.BODY
    marks = [(0, Section.TITLE), (title_end, current)]
    for index, heading in enumerate(found):
        current = current if heading.opens is None else heading.opens
        marks += [(heading.start, Section.HEADING), (heading.end, current)]
        if current is Section.REFERENCES:
            end = found[index + 1].start if index + 1 < len(found) else len(text)
            for title_start, title_stop in reference_titles(text, heading.end, end):
                marks += [(title_start, Section.REFERENCE_TITLE), (title_stop, current)]
    return list(dict(marks).items())  # of two marks at one offset, the later stands


def _headings(text: str) -> Iterator[_Heading]:
    chapter = 0  # the number of the last top-level heading
    current = None
    resume = 0
    for line in _LINE.finditer("\n" + text):  # so offsets in `line` are one too high
        start, end = line.start(), line.start("name") - 1 + len(line["name"].rstrip())
        name = text[line.start("name") - 1 : end]
        if start < resume:
            continue
        if not line["number"]:
            if not (unnumbered := _unnumbered(name, current)):
                continue
            opens: Section | None = unnumbered[0]
            end += unnumbered[1] - len(name)
        else:
            number, _, subsection = line["number"].rstrip(".").partition(".")
            order = _ROMAN.index(number) + 1 if number in _ROMAN else int(number) if number.isdigit() else -1
            opens = _opened_by(name.rstrip(".:"), current)
            known = opens is not Section.BODY and _is_only_a_name(name)
            in_order = order in (chapter, chapter + 1) if subsection else chapter < order <= chapter + 2
            if not known and (current is Section.REFERENCES or not in_order or not _reads_as_heading(name)):
                continue
            if not subsection:
                chapter = order
            elif order == chapter:
                opens = opens if opens is Section.RELATED_WORK else None
            else:
                chapter = order
            if name.isupper() and (wrapped := _CAPITALS_LINE.match(text, line.end() - 1)):
                end = end if _NAMED.fullmatch(wrapped[0].strip()) else wrapped.end()
        current, resume = (current if opens is None else opens), end
        yield _Heading(start, end, opens)


def _unnumbered(name: str, current: Section | None) -> tuple[Section, int] | None:
    """The section that a line with no number opens, and the length of its heading."""
    opens = _opened_by(name, current)
    if _is_only_a_name(name) and (not name.endswith(".") or opens in _RUNS_IN or name.isupper()):
        return opens, len(name)
    known = _NAMED.match(name)
    if known and opens in _RUNS_IN and (run_in := _RUN_IN.match(name, known.end())):
        return (opens, run_in.end()) if not name[run_in.end() : run_in.end() + 1].islower() else None
    return None


def _is_only_a_name(name: str) -> bool:
    known = _CONCLUSION.match(name) or _NAMED.match(name)
    if not known:
        return False
    rest = name[known.end() :]
    return bool(_CONTINUATION.fullmatch(rest)) or rest.lower() in (" work", " works", " research", " directions")


def _opened_by(name: str, current: Section | None) -> Section:
    if _CONCLUSION.search(name):
        return Section.CONCLUSION
    known = _NAMED.match(name)
    opens = Section[known.lastgroup] if known and known.lastgroup else Section.BODY
    past_the_front = current not in (None, Section.ABSTRACT, Section.METADATA)
    if opens is Section.ABSTRACT and past_the_front:  # "Summary" at the end, or "Abstract Syntax" on the way
        return Section.CONCLUSION if name.lower().startswith("summary") else Section.BODY
    if opens is Section.INTRODUCTION and past_the_front:
        return Section.BODY
    return Section.INTRODUCTION if name.lower() == "background" and not past_the_front else opens


def _reads_as_heading(name: str) -> bool:
    """As opposed to the first line of a numbered item, or a row of a table."""
    words = name.split()
    if len(name) > 80 or _NOT_A_HEADING.search(name) or not any(len(word) > 3 for word in words):
        return False
    capitalised = all(not word.islower() or word in STOP_WORDS for word in words)
    return capitalised or (len(words) <= 6 and words[0].lower() not in ("we", "if", "for", "let", "it", "there"))


def _title_end(text: str, first_heading: int, is_paper: bool) -> int:
    """The end of the title that opens `text`, or 0. A paper's title may be wrapped over three lines."""
    line = _FIRST_LINE.match(text, 0, min(first_heading, 2 * _LONGEST_TITLE))
    if not line or len(line[1]) > _LONGEST_TITLE or not line[1].strip():
        return 0
    if not is_paper:
        rest = text[line.end() : line.end() + 2 * _LONGEST_TITLE]
        last_word = line[1].split()[-1]
        open_ended = last_word[-1] in ".,;:-" or last_word.lower() in STOP_WORDS
        stands_alone = rest.startswith(("\n", "\r")) or (rest[:1].isupper() and len(rest.split("\n")[0]) > 120)
        return line.end(1) if stands_alone and not open_ended and rest.strip() else 0
    for _ in range(2):
        following = _FIRST_LINE.match(text, line.end(), first_heading)
        if not following or not _continues_title(line[1], following[1]):
            break
        line = following
    return line.end(1)


def _continues_title(line: str, following: str) -> bool:
    if not following.strip() or len(following) > _LONGEST_TITLE:
        return False
    last_word = line.split()[-1]
    if last_word.lower() in STOP_WORDS or last_word[-1] in ":,-" or (following[0].islower() and "@" not in following):
        return True
    has_function_word = any(
        word.lower() in STOP_WORDS and word != "and" and len(word) > 1 for word in following.split()
    )
    return not _NOT_A_TITLE.search(following) and (has_function_word or bool(_COMMON_WORD.search(following)))
