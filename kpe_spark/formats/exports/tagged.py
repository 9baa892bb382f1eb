"""This module reads exports with a tag before each field: RIS, Web of Science, MEDLINE and EndNote.

rispy passes over a record that is cut or has lost its first line, so records are found here and parsed one by one.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import dropwhile
from typing import Any, NamedTuple, TypeAlias

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.exports.entry import Entry
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.lines import MOST_BYTES, text_lines
from kpe_spark.formats.records import NOT_DECODED, TOO_LONG, Records, Unreadable, is_unicode

Fields: TypeAlias = dict[str, list[str]]  # the lines under each tag

_LONGEST_PREAMBLE = 60  # in lines; Ovid lists its search strategy there
_SENTENCE = re.compile(r"\w+(?: [^\s:]+){7,}[.:?!]")
_END, _TITLES = "ER", ("TI", "%T")
_RETYPED = re.compile(r"^[%A-Z0-9]{0,4}(?:\s*[\u2013\u2014-](?!\S))?\s*")
_AS_TYPED = str.maketrans("\u00a0\u2013\u2014", " --")


class _Style(NamedTuple):
    name: str
    line: re.Pattern[str]  # matches the tag, and what stands between it and the value
    first: str
    is_closed: bool  # whether each record ends with the tag ER
    entry: Callable[[Fields], Entry]

    def tag(self, line: str) -> str | None:
        return found[1] if (found := self.line.match(line)) else None


def _lines(fields: Fields, *tags: str) -> list[str]:
    return next((fields[tag] for tag in tags if any(fields.get(tag, ()))), [])


def _text(fields: Fields, *tags: str) -> str:
    return " ".join(filter(None, _lines(fields, *tags)))


def _keywords(lines: list[str]) -> list[str]:
    return [keyword for line in lines for keyword in line.split(";")]


def _ris_entry(fields: Fields) -> Entry:
    # Web of Science writes AN on the end of the line before it.
    accession = re.search(r"(?:^|AN  - )(WOS:\w+)", "\n".join(fields.get("AN", []) + fields.get("WE", [])), re.M)
    keywords = _keywords(_lines(fields, "KW"))
    if accession:  # its own Keywords Plus follow the authors', in capitals
        while keywords and keywords[-1].isupper():
            keywords.pop()
    return Entry(
        accession and accession[1],
        _text(fields, "DO"),
        _text(fields, "TI", "T1", "CT", "BT"),
        _text(fields, "AB", "N2"),
        _text(fields, "PY", "Y1", "DA"),
        _text(fields, "JF", "T2", "JO", "JA", "J2"),
        _lines(fields, "AU", "A1"),
        keywords,
    )


def _wos_entry(fields: Fields) -> Entry:
    id, doi, title, abstract, journal = (_text(fields, tag) for tag in ("UT", "DI", "TI", "AB", "SO"))
    date, keywords = _text(fields, "PY", "EA"), _text(fields, "DE").split(";")
    return Entry(id, doi, title, abstract, date, journal, _lines(fields, "AU", "AF"), keywords)


def _medline_entry(fields: Fields) -> Entry:
    return Entry(
        _text(fields, "PMID"),
        next((line for line in fields.get("AID", []) + fields.get("LID", []) if line.endswith("[doi]")), None),
        _text(fields, "TI", "BTI", "TT"),
        _text(fields, "AB", "OAB"),
        _text(fields, "DP"),
        _text(fields, "JT", "TA"),
        _lines(fields, "FAU", "AU", "CN"),
        _lines(fields, "OT"),
    )


def _endnote_entry(fields: Fields) -> Entry:
    doi, title, abstract, date = (_text(fields, tag) for tag in ("%R", "%T", "%X", "%D"))
    journal, keywords = _text(fields, "%J", "%B"), _keywords(_lines(fields, "%K"))
    return Entry(None, doi, title, abstract, date, journal, _lines(fields, "%A"), keywords)


_RIS = _Style("RIS", re.compile(r"([A-Z][A-Z0-9]) {1,2}-(?: |$)"), "TY", True, _ris_entry)
_WOS = _Style("Web of Science", re.compile(r"([A-Z][A-Z0-9])(?: (?! ?- )|$)"), "PT", True, _wos_entry)
_MEDLINE = _Style("MEDLINE", re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(?: |$)"), "PMID", False, _medline_entry)
_ENDNOTE = _Style("EndNote", re.compile(r"(%\S)(?: |$)"), "%0", False, _endnote_entry)


@cache
def _parser(style: _Style) -> Any:
    import rispy

    class Parser(rispy.RisParser):
        START_TAG = style.first

        def parse_line(self, line: str) -> Any:
            found = style.line.match(line)
            return (found[1], line[found.end() :].strip()) if found else (_END if not line else None, line.strip())

    return Parser


def _fields(lines: list[str], style: _Style) -> Fields:
    if style.name == _MEDLINE.name:  # which wraps a long keyword or name, where the others begin a new one
        lines = re.sub(r"(?<! ) *\n +", " ", "\n".join(lines)).split("\n")
    tags = {tag: tag for line in lines if (tag := style.tag(line))}
    parser = _parser(style)(mapping=tags, list_tags=list(tags), delimiter_tags_mapping={})  # a list keeps every line
    body = dropwhile(lambda line: not style.tag(line), filter(str.strip, lines[1:]))
    [fields] = parser.parse_lines(iter([lines[0], *body, ""]))
    return dict(fields) | {style.first: [fields[style.first]]}


def _mended(line: str) -> str:
    """Joined files keep their byte order marks, and a word processor may have changed the marks after a tag."""
    line = line.lstrip("\ufeff").rstrip("\r\n")
    return line if line[:6].isascii() else _RETYPED.sub(lambda found: found[0].translate(_AS_TYPED), line)


def _blocks(lines: Iterator[str], style: _Style) -> Iterator[tuple[int, list[str] | Unreadable]]:
    """Yields each record's lines, with the number of the first. What stands between records is passed over."""
    block: list[str] = []
    start = size = stray = 0
    for number, written in enumerate(lines, 1):
        line = _mended(written)
        tag = style.tag(line)
        if tag == style.first or (tag == _END and style.is_closed):
            if block:
                yield start, block if size <= MOST_BYTES else Unreadable(TOO_LONG)
            elif stray and (tag == _END or not style.is_closed):
                yield stray, Unreadable(f"the record lacks its first line, {style.first}")
            block, start, size, stray = [line] if tag == style.first else [], number, 0, 0
        elif (
            block and tag in _TITLES and not style.is_closed and tag in map(style.tag, block)
        ):  # two records have run together
            last = max((at for at, it in enumerate(block) if not it.strip()), default=len(block))
            yield start, block[:last]
            block, stray = [], start + last
        elif not block:
            stray = stray or (number if tag else 0)
        elif (size := size + len(written)) <= MOST_BYTES:
            block.append(line)
    if stray and not style.is_closed:
        yield stray, Unreadable(f"the record lacks its first line, {style.first}")
    elif block and style.is_closed:
        yield start, Unreadable(f"the file is cut: its last record lacks the line {_END}")
    elif block:
        yield start, block if size <= MOST_BYTES else Unreadable(TOO_LONG)


def _records(style: _Style, file: InputFile, columns: Columns) -> Records:
    path, block = str(file.location), None
    for number, block in _blocks(text_lines(file), style):
        record = block if isinstance(block, Unreadable) else style.entry(_fields(block, style)).record(columns)
        yield f"{path}, line {number}", record
    if block is None and (head := file.head()).strip() and not re.match(r"FN .*\s+VR .*\s+EF\s*$", head):
        is_text = is_unicode(head) and "\0" not in head
        yield path, Unreadable(f"no {style.name} record begins with {style.first} in it" if is_text else NOT_DECODED)


def _recognises(style: _Style, head: str) -> bool:
    """Tells whether a record opens the file. A text that only quotes one has a sentence before it."""
    if style.first not in head:
        return False
    lines = [_mended(line) for line in head.splitlines() if line.strip()]
    tags = list(map(style.tag, lines))
    if style.first not in tags[:_LONGEST_PREAMBLE]:
        return False
    at = tags.index(style.first)
    is_typed = style.name != _WOS.name or tags[0] == "FN" or ("TI" in tags and len(lines[at].rstrip()) <= len("PT J"))
    is_quoted = any(_SENTENCE.fullmatch(line.strip()) for line in lines[:at])
    return is_typed and all(tags[at + 1 : at + 2]) and not is_quoted


def _format(style: _Style, *suffixes: str) -> Format:
    return Format(style.name, suffixes, partial(_records, style), recognises=partial(_recognises, style), vague=True)


def _refused(file: InputFile, _: Columns) -> Records:
    yield str(file.location), Unreadable("it is in the tagged form of RefWorks or Ovid; export it as RIS instead")


def _is_other_tagged(head: str) -> bool:
    return bool(re.match(r"\s*(?:RT [A-Z][\w ,/]+[\r\n]+[A-Z][A-Z0-9] |<1\b.*>\s+[A-Z]{2} +- )", head))


OTHER_TAGGED = Format("other tagged exports", records=_refused, recognises=_is_other_tagged)
RIS = _format(_RIS, ".ris")
WEB_OF_SCIENCE = _format(_WOS, ".ciw", ".isi")
MEDLINE = _format(_MEDLINE, ".nbib", ".medline")
ENDNOTE = _format(_ENDNOTE, ".enw")
