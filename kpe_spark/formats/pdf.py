"""This module reads a PDF's text, less running heads, author blocks, licence notices and references' venues."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from kpe_spark.formats.confined import confined
from kpe_spark.formats.files import Extra, Format, InputFile
from kpe_spark.formats.pdf_accents import with_accents_joined
from kpe_spark.formats.records import TOO_LONG, Content, Unreadable
from kpe_spark.languages import default_language
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH
from kpe_spark.text.language import Language
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.sections import find_sections

MAX_PAGES = 10_000
MAX_BYTES = 1 << 30

_EDGE_LINES = 3  # at the top and bottom of a page, where running heads stand
_TITLE_HEIGHT, _LONGEST_TITLE = 1.25, 300  # the first is against the usual line of the page
_BROKEN_WORD = re.compile("[\x02\ufffe]")  # PDFium's mark for a hyphen at a line end
_LONGEST_METADATA = 1500  # after more, a heading was probably missed
_NOTICE_GAP = 4  # lines between two that are plainly of one notice


def read_pdf(content: bytes) -> Content | Unreadable:
    import pypdfium2  # noqa: F401  # once here, and not in each child process

    if isinstance(found := confined(_pages, content, "PDF"), Unreadable):
        return found
    title, pages = found
    if not any(line.strip() for lines in pages for line in lines):
        return Unreadable("the PDF has no text; a scanned one needs OCR first")
    return Content(title, prose(pages, title, default_language()))


def _pages(content: bytes) -> tuple[str | None, list[list[str]]] | Unreadable:
    """Returns the title, and the lines of each page."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as document:
            if len(document) > MAX_PAGES:
                return Unreadable(f"the PDF has more than the limit of {MAX_PAGES:,} pages")
            pages: list[list[str]] = []
            length, title = 0, None
            for page in document:
                characters = page.get_textpage()
                text = characters.get_text_range()
                written = with_accents_joined(characters, text)
                title = title if pages else _title(characters, text, written)
                pages.append(_BROKEN_WORD.sub("-\n", "".join(written)).splitlines())
                page.close()
                if (length := length + len(text)) > MAX_DOCUMENT_LENGTH:
                    return Unreadable(TOO_LONG)
    except pypdfium2.PdfiumError as error:
        locked, fault = "password" in str(error).lower(), str(error).rstrip(".")
        return Unreadable("the PDF is encrypted with a password" if locked else f"the PDF is cut or damaged: {fault}")
    return title, pages


def _title(characters: Any, text: str, written: Sequence[str]) -> str | None:
    """Returns the first run of the tallest lines on a page, if they stand out."""
    lines = []
    for found in re.finditer(r"[^\r\n]+", text[: characters.count_chars()]):
        boxes = (characters.get_charbox(at, loose=True) for at in range(found.start(), found.end(), 3))
        heights = sorted(top - bottom for _, bottom, _, top in boxes)
        lines.append(("".join(written[found.start() : found.end()]), heights[len(heights) // 2]))
    # A journal's name may be taller, but is short.
    tallest = max((height for line, height in lines if len(line.split()) > 2), default=0)
    if not lines or tallest <= _TITLE_HEIGHT * sorted(height for _, height in lines)[len(lines) // 2]:
        return None
    run: list[str] = []
    for line, height in lines:
        if abs(height - tallest) < 0.05 * tallest:
            run.append(line)
        elif run:
            break
    title = _BROKEN_WORD.sub("-\n", " ".join(run))
    return title if len(title) <= _LONGEST_TITLE else None


def prose(pages: list[list[str]], title: str | None, language: Language) -> str:
    pages, headings = _without_running_heads(pages), language.headings
    text = "\n".join(line for lines in [_without_notices(pages[0], language), *pages[1:]] for line in lines)
    if title:
        text = re.sub(r"\s+".join(map(re.escape, title.split())), "", text, count=1).lstrip()
    # The section finder knows no lettered heading, and would take all that follows for references.
    text = re.sub(headings.lettered_appendix, rf"{headings.written.appendix}\n\g<0>", text, flags=re.MULTILINE)
    chapters = re.split(f"(?m)^(?={headings.chapter})", text)  # each may end in references of its own
    return "".join(
        part for at, it in enumerate(chapters) for part in _without_metadata(it, bool(title or at), language)
    )


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """Drops lines that recur, but for their numbers, at the edges of pages. Left and right pages may differ."""

    def edges(lines: list[str]) -> dict[int, str]:
        near = (at for at in range(len(lines)) if min(at, len(lines) - 1 - at) < _EDGE_LINES)
        return {at: re.sub(r"[\d\s]+", "", lines[at]) for at in near}

    seen = Counter(form for lines in pages for form in set(edges(lines).values()))
    least = max(2, min(len(pages) // 3, 5))
    recurring = [{at for at, form in edges(lines).items() if seen[form] >= least} for lines in pages]
    cleaned = [
        [line for at, line in enumerate(lines) if at not in found]
        for lines, found in zip(pages, recurring, strict=True)
    ]
    return cleaned if 2 * sum(map(len, cleaned)) > sum(map(len, pages)) else pages  # or it is the text that recurs


def _without_notices(lines: list[str], language: Language) -> list[str]:
    marked = [at for at, line in enumerate(lines) if re.search(language.apparatus.licence_line, line, re.IGNORECASE)]
    between = (at for start, end in pairwise(marked) if end - start <= _NOTICE_GAP for at in range(start, end))
    dropped = {*marked, *between}
    return [line for at, line in enumerate(lines) if at not in dropped]


def _without_metadata(text: str, has_title: bool, language: Language) -> Iterator[str]:
    """Drops the authors, who stand before a paper's abstract, and keeps only the titles of its references."""
    references = 0
    marks = [*find_sections(text, language, has_title), (len(text), Section.BODY)]
    has_titles = any(section is Section.REFERENCE_TITLE for _, section in marks)
    for (start, section), (end, following) in pairwise(marks):
        short = end - start < _LONGEST_METADATA
        is_metadata = section is Section.METADATA and (not start or (short and following is Section.HEADING))
        if section is Section.REFERENCE_TITLE:
            references += 1
            yield f'[{references}] "{text[start:end]}"'
        else:
            yield "\n" if is_metadata or (section is Section.REFERENCES and has_titles and short) else text[start:end]


def _content(file: InputFile) -> Content | Unreadable:
    return read_pdf(content) if isinstance(content := file.read_whole(MAX_BYTES), bytes) else content


PDF = Format("PDF", (".pdf",), content=_content, extra=Extra("pdf", "pypdfium2"))
