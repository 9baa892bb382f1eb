"""This module reads papers in JATS or GROBID's TEI, as text whose headings are their real sections."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lxml import etree

from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.lines import MOST_BYTES
from kpe_spark.formats.markup import local_name, running_text
from kpe_spark.formats.records import Content, Unreadable
from kpe_spark.languages import default_language
from kpe_spark.text.language import WrittenHeadings


class _Schema(NamedTuple):
    """A schema has paths from the root, and the names of elements."""

    title: str
    abstract: str
    keywords: str
    bodies: tuple[str, ...]  # with the appendices
    references: str
    reference_titles: tuple[str, ...]  # the first that a reference has; never its journal
    section: str
    heading: str


_JATS = _Schema(
    title="{*}front//{*}article-title",
    abstract="{*}front//{*}abstract",
    keywords="{*}front//{*}kwd",
    bodies=("{*}body", "{*}back//{*}app"),
    references="{*}back//{*}ref",
    reference_titles=(".//{*}article-title", ".//{*}chapter-title"),
    section="sec",
    heading="title",
)
_TEI = _Schema(
    title="{*}teiHeader//{*}titleStmt/{*}title",
    abstract="{*}teiHeader//{*}abstract",
    keywords="{*}teiHeader//{*}keywords/{*}term",
    bodies=("{*}text/{*}body", "{*}text/{*}back/{*}div[@type='annex']"),
    references="{*}text//{*}listBibl/{*}biblStruct",
    reference_titles=("{*}analytic/{*}title", "{*}monogr/{*}title[@type='main']"),
    section="div",
    heading="head",
)
_SCHEMAS = {"article": _JATS, "TEI": _TEI}

_BLOCKS = frozenset("p s title head sec div list-item item caption figDesc term def break disp-formula formula".split())
_NOT_PROSE = frozenset(
    "xref ref label table table-wrap-foot disp-formula inline-formula formula math tex-math object-id "
    "supplementary-material permissions fn note ref-list".split()
)


def read_paper(xml: bytes) -> Content | Unreadable:
    # No entity is expanded and no DTD is loaded. libxml2 itself refuses a depth above 256.
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(xml, parser)
    except etree.XMLSyntaxError as error:
        return Unreadable(f"not valid XML, or past its limits: {error.msg}")
    if local_name(root) == "pmc-articleset" and len(root) == 1:
        root = root[0]
    if not (schema := _SCHEMAS.get(local_name(root))):
        return Unreadable(f"the XML is not one JATS or TEI paper: its root is <{local_name(root)}>")
    parts = _parts(root, schema, default_language().headings.written)
    title, text = root.find(schema.title), "\n\n".join(filter(None, parts))
    if title is None and not text:
        return Unreadable("the XML has no title, abstract or body where JATS or TEI has them")
    return Content(None if title is None else _line(title), text)


def _parts(root: Any, schema: _Schema, headings: WrittenHeadings) -> Iterator[str]:
    for abstract in root.iterfind(schema.abstract):  # a teaser may stand before the real one
        # Its own headings, such as "Background", would open sections.
        yield f"{headings.abstract}\n" + running_text(
            abstract, _BLOCKS, lambda it: _dropped(it) or local_name(it) == schema.heading
        )
    if keywords := "; ".join(map(_line, root.iterfind(schema.keywords))):
        yield f"{headings.keywords}: {keywords}"
    number = [0]
    for path in schema.bodies:
        for body in root.iterfind(path):
            yield from _sections(body, schema, number)
    titles = (_reference_title(reference, schema) for reference in root.iterfind(schema.references))
    if entries := [f'[{number}] "{title}"' for number, title in enumerate(filter(None, titles), 1)]:
        yield "\n".join([headings.references, *entries])


def _sections(children: Iterable[Any], schema: _Schema, number: list[int]) -> Iterator[str]:
    """Headings are numbered afresh, in the form that the section finder trusts."""
    for child in children:
        if local_name(child) != schema.section:
            is_text = local_name(child) not in ("", schema.heading) and not _dropped(child)
            yield running_text(child, _BLOCKS, _dropped) if is_text else ""
            continue
        heading = child.find(f"{{*}}{schema.heading}")
        if heading is not None and (name := _line(heading)):
            # TEI is flat, and tells a subsection by its number.
            flat_subsection = "." in heading.get("n", "").rstrip(".")
            number[-1] += not flat_subsection
            yield f"{'.'.join(map(str, number))}{'.1' * flat_subsection} {name}"
        yield from _sections(child, schema, [*number, 0])


def _reference_title(reference: Any, schema: _Schema) -> str:
    return next((_line(title) for path in schema.reference_titles for title in reference.iterfind(path)), "")


def _dropped(element: Any) -> bool:
    return local_name(element) in _NOT_PROSE


def _line(element: Any) -> str:
    return running_text(element, (), _dropped)


def _content(file: InputFile) -> Content | Unreadable:
    return read_paper(xml) if isinstance(xml := file.read_whole(MOST_BYTES), bytes) else xml


XML = Format("XML papers", (".xml", ".nxml", ".tei"), content=_content)
