"""This module reads BibTeX, and undoes its TeX."""

import logging
import re
from functools import cache
from typing import Any

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.exports.entry import Entry
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.records import COMMA, NOT_DECODED, Records, Unreadable

MAX_BYTES = 128 << 20  # the file is parsed whole

_PREAMBLE = r"(?:\s*(?:%|(?i:@comment|@preamble)|Scopus$|EXPORT DATE).*\n)*+"
_OPENING = re.compile(_PREAMBLE + r"\s*@\w+\s*\{(?:[^\n,]*,\s*)?[\s\w:-]*=", re.MULTILINE)
_PROSE_AFTER_ENTRY = re.compile(r"\}[ \t]*\n\s*\n[A-Za-z][^={}\n]{30,}+(?![={}])")
_JOINT_OR_ADDRESS = re.compile(r'["}] # ["{]|\\href ?\{[^{}]*+\}')
_ENTRY = re.compile(r"^[ \t]*@(?!comment|string|preamble)[a-z]+", re.IGNORECASE | re.MULTILINE)
# Databases escape these only now and then, and TeX would take the rest of an abstract for a comment or a formula.
_BARE = re.compile(r"(?<!\\)(?:[%&#]|\$(?=\s?\d[\d.,]*+(?:[\s);:]|[a-zA-Z]+\b(?!\$)|$)))")
_LONGEST_TEX = 100_000  # pylatexenc reads about this many characters a second


def _records(file: InputFile, columns: Columns) -> Records:
    import bibtexparser
    from bibtexparser import model

    path = str(file.location)
    with file.open_as_utf8() as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES or b"\0" in content[:100]:
        too_large = f"larger than the limit of {MAX_BYTES >> 20} MiB for BibTeX; split the file"
        yield path, Unreadable(too_large if len(content) > MAX_BYTES else NOT_DECODED)
        return
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # each failure becomes a reject
    text = re.sub(r"\r\n?", "\n", content.decode("utf-8", "surrogateescape").replace("\ufeff", ""))
    library = bibtexparser.parse_string(text)
    strings = {name.lower(): string.value for name, string in library.strings_dict.items()}
    for block in library.blocks:
        source = f"{path}, line {(block.start_line or 0) + 1}"
        repeats = isinstance(block, model.DuplicateBlockKeyBlock | model.DuplicateFieldKeyBlock)
        if repeats:  # Scopus gives one key to all of an author's papers of a year
            block = _unwrapped(block.ignore_error_block, strings)  # type: ignore[attr-defined]
        if isinstance(block, model.Entry):
            yield source, _record({field.key.lower(): str(field.value) for field in reversed(block.fields)}, columns)
        elif isinstance(block, model.ParsingFailedBlock):
            yield source, Unreadable("the entry is cut, or its braces or commas are out of place")
        elif isinstance(block, model.ImplicitComment):
            for _ in _ENTRY.finditer(block.comment):
                yield source, Unreadable("the entry lacks its opening brace")
    if text.strip() and all(isinstance(block, model.ImplicitComment) for block in library.blocks):
        yield path, Unreadable("there is no BibTeX entry in it")


def _unwrapped(block: Any, strings: dict[str, str]) -> Any:
    """The parser leaves the quotes and abbreviations in an entry that it takes for a repeat."""
    for field in getattr(block, "fields", ()):
        value = str(field.value)
        field.value = value[1:-1] if value[:1] in ('"', "{") else strings.get(value.lower(), value)
    return block


def _record(fields: dict[str, str], columns: Columns) -> dict[str, Any] | Unreadable:
    def first(*names: str) -> str:
        return next((fields[name] for name in names if fields.get(name)), "")

    try:
        keywords = plain_text(first("author_keywords", "keywords", "keyword"))
        return Entry(
            plain_text(first("unique-id")),  # Web of Science's; a citation key is one file's own, and often repeats
            plain_text(first("doi")),
            plain_text(first("title")),
            plain_text(first("abstract")),
            first("year", "date", "earlyaccessdate"),
            plain_text(first("journal", "journaltitle", "booktitle")),
            plain_text(re.sub(r"\sand\s", ";", first("author"))).split(";"),
            keywords.split(";") if ";" in keywords else COMMA.split(keywords),
        ).record(columns)
    except (RecursionError, ValueError, LookupError, AttributeError, TypeError):  # pylatexenc has no error of its own
        return Unreadable("the TeX in the entry is broken, or nested too deeply")


def plain_text(tex: str) -> str:
    tex = _JOINT_OR_ADDRESS.sub("", " ".join(tex.split()))
    if len(tex) > _LONGEST_TEX or not re.search(r"\\(?![%&#$_])|\$[^$\s]+\$|\w~\w|``", tex):
        return re.sub(r"\\([%&#$_])|[{}]", r"\1", tex)
    text = _converter().latex_to_text(_BARE.sub(r"\\\g<0>", tex))
    return " ".join(text.split())


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    macros = get_default_latex_context_db()
    macros.set_unknown_macro_spec(MacroTextSpec("", discard=False))  # or \texttt{word2vec} would lose its word
    own = {"textless": "<", "textgreater": ">", "url": "%s"}
    macros.add_context_category("own", [MacroTextSpec(*pair) for pair in own.items()], prepend=True)
    return LatexNodes2Text(macros, strict_latex_spaces={"between-latex-constructs": True})


def _recognises(head: str) -> bool:
    head = re.sub(r"\r\n?", "\n", head)
    return bool(_OPENING.match(head)) and not _PROSE_AFTER_ENTRY.search(head)


BIBTEX = Format("BibTeX", (".bib", ".bibtex"), _records, recognises=_recognises, vague=True)
