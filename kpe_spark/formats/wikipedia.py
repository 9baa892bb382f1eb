"""This module reads the pages of a MediaWiki dump, and of WikiExtractor's `<doc>` files."""

import html
import re
from collections.abc import Iterable
from typing import Any
from xml.etree import ElementTree

from kpe_spark.errors import InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.files import READ_ERRORS, Format, InputFile
from kpe_spark.formats.json_records import JSON_LINES
from kpe_spark.formats.lines import numbered_lines
from kpe_spark.formats.plain_text import TEXT
from kpe_spark.formats.records import Records, Unreadable
from kpe_spark.formats.xml_papers import XML

END_OF_PAGE, END_OF_DUMP = "</page>", "</mediawiki>"

_DOC = re.compile(r'<doc id="([^"]*)".*? title="(.*)">\s*')


def parse_page(xml: bytes) -> dict[str, Any] | Unreadable:
    """Parses what stands before one `</page>`. A page that is no article has an empty text."""
    # Imported here because most runs never need it.
    from kpe_spark.formats.wikitext import plain_text

    try:
        page = ElementTree.fromstring(xml[max(xml.find(b"<page>"), 0) :] + END_OF_PAGE.encode())
    except ElementTree.ParseError as error:
        return Unreadable(f"not a valid page of a MediaWiki dump: {error}")
    text = page.findtext("revision[last()]/text", "")
    redirects = page.find("redirect") is not None or text.lstrip()[:9].upper() == "#REDIRECT"
    is_article = page.findtext("ns", "0").strip() == "0" and not redirects
    try:
        text = plain_text(text) if is_article else ""
    except (RecursionError, ValueError) as error:
        return Unreadable(f"the markup of {page.findtext('title')!r} cannot be parsed: {error}")
    return {"id": page.findtext("id"), "title": page.findtext("title"), "text": text}


def extracted_pages(lines: Iterable[tuple[str, str | Unreadable]]) -> Records:
    """Yields each page with its source, given lines with theirs."""
    unclosed = Unreadable("the page has no closing </doc>")
    source, header, body = "", None, list[str | Unreadable]()
    for at, line in lines:
        if opening := isinstance(line, str) and _DOC.fullmatch(line):
            if source:
                yield source, unclosed
            source, header, body = at, opening, []
        elif isinstance(line, str) and line.strip() == "</doc>" and header:
            fault = next((item for item in body if isinstance(item, Unreadable)), None)
            text = html.unescape("\n".join(map(str, body)))
            yield source, fault or {"id": header[1], "title": html.unescape(header[2]), "text": text}
            source, header = "", None
        elif header:
            body.append(line)
        else:
            yield at, Unreadable("the line is outside any <doc>")
    if source:
        yield source, unclosed


def _extracted(file: InputFile, _: Columns) -> Records:
    return extracted_pages(numbered_lines(file))


# Only build-wikipedia reads these, so the registry does not list them.
EXTRACTED = Format("WikiExtractor", records=_extracted)
DUMP = Format("MediaWiki dump")  # Spark cuts it into pages
DUMP_INDEX = Format("index of a dump")  # lies beside a dump and holds no article, so it is a reject
_OPENINGS = {DUMP: rb"(<\?xml[^>]*>\s*)?<mediawiki", EXTRACTED: rb"<doc id=", JSON_LINES: rb'\{\s*"'}


def format_by_content(file: InputFile) -> Format | None:
    """Tells a file's format by its opening, since names such as `wiki_00` and `articles1.xml-p1p41242.bz2` do not."""
    if "multistream-index" in file.name:
        return DUMP_INDEX
    if file.format not in (None, TEXT, XML):
        return file.format
    try:
        with file.open() as stream:
            opening = stream.read(256).removeprefix(b"\xef\xbb\xbf").lstrip()
    except READ_ERRORS as error:
        if ".xml" in file.name.lower():
            raise InputError(f"The dump {file.location} is truncated or damaged: {error}") from error
        return file.format or TEXT  # whose reader makes a reject of it
    found = next((format for format, pattern in _OPENINGS.items() if re.match(pattern, opening)), file.format)
    if found == DUMP and file.compression and not file.name.endswith((".bz2", ".gz")):
        raise InputError(f"Spark cannot read the dump {file.location}: it must be plain, or end in .bz2 or .gz.")
    return found
