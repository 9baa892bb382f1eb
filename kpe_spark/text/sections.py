"""This module finds the sections of a paper in plain text, from its heading lines."""

import re
from functools import cache

from kpe_spark.text.headings import Heading, heading_finder
from kpe_spark.text.language import Headings, Language
from kpe_spark.text.references import reference_titles
from kpe_spark.text.section_kinds import Section

_LONGEST_FRONT_MATTER = 2500
_LONGEST_TITLE = 200
_FIRST_LINE = re.compile(r"\s*([^\n]*)\n")


def find_sections(text: str, language: Language, has_title: bool = False) -> list[tuple[int, Section]]:
    """Returns where each stretch of `text` starts and which section it is, in order from offset 0."""
    if "\n" not in text:
        return [(0, Section.BODY)]
    found = list(heading_finder(language.headings, language.lexicon.stop_words).headings(text))
    first = found[0] if found else Heading(len(text), len(text), None)
    is_paper = first.opens in (Section.ABSTRACT, Section.INTRODUCTION) and first.start < _LONGEST_FRONT_MATTER
    title_end = 0 if has_title else _title_end(text, first.start, is_paper, language)

    current = Section.METADATA if is_paper and first.opens is Section.ABSTRACT else Section.BODY
    marks = [(0, Section.TITLE), (title_end, current)]
    for index, heading in enumerate(found):
        current = current if heading.opens is None else heading.opens
        marks += [(heading.start, Section.HEADING), (heading.end, current)]
        if current is Section.REFERENCES:
            end = found[index + 1].start if index + 1 < len(found) else len(text)
            for title_start, title_stop in reference_titles(text, heading.end, end, language):
                marks += [(title_start, Section.REFERENCE_TITLE), (title_stop, current)]
    return list(dict(marks).items())  # of two marks at one offset, the later stands


def _title_end(text: str, first_heading: int, is_paper: bool, language: Language) -> int:
    """Returns the end of the title that opens `text`, or 0. A paper's title may be wrapped over three lines."""
    line = _FIRST_LINE.match(text, 0, min(first_heading, 2 * _LONGEST_TITLE))
    if not line or len(line[1]) > _LONGEST_TITLE or not line[1].strip():
        return 0
    if not is_paper:
        rest = text[line.end() : line.end() + 2 * _LONGEST_TITLE]
        last_word = line[1].split()[-1]
        open_ended = last_word[-1] in ".,;:-" or last_word.lower() in language.lexicon.stop_words
        stands_alone = rest.startswith(("\n", "\r")) or (rest[:1].isupper() and len(rest.split("\n")[0]) > 120)
        return line.end(1) if stands_alone and not open_ended and rest.strip() else 0
    for _ in range(2):
        following = _FIRST_LINE.match(text, line.end(), first_heading)
        if not following or not _continues_title(line[1], following[1], language):
            break
        line = following
    return line.end(1)


def _continues_title(line: str, following: str, language: Language) -> bool:
    if not following.strip() or len(following) > _LONGEST_TITLE:
        return False
    last_word = line.split()[-1]
    if (
        last_word.lower() in language.lexicon.stop_words
        or last_word[-1] in ":,-"
        or (following[0].islower() and "@" not in following)
    ):
        return True
    lexicon = language.lexicon
    has_function_word = any(
        word.lower() in lexicon.stop_words and word != lexicon.conjunction and len(word) > 1
        for word in following.split()
    )
    not_a_title, common_word = _under_a_title(language.headings)
    return not not_a_title.search(following) and (has_function_word or bool(common_word.search(following)))


@cache
def _under_a_title(headings: Headings) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Returns a pattern for lines of authors and institutions, and one for words that are no names."""
    return re.compile(rf"@|[∗*†‡].|,.*,|\b[A-Z]\.|(?i:{headings.affiliation})"), re.compile(headings.common_word, re.I)
