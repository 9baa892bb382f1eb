"""This module reads papers in JATS or GROBID's TEI, as text whose headings are their real sections."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lxml import etree

from kpe_spark.formats.dialects import year_in
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.lines import MOST_BYTES
from kpe_spark.formats.markup import XML_SETTINGS, local_name, running_text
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
    subtitle: str
    date: str
    journal: str
    authors: str
    name_parts: tuple[str, ...]  # the surname is first


_JATS = _Schema(
    title="{*}front//{*}article-title",
    abstract="{*}front//{*}abstract",
    keywords="{*}front//{*}kwd",
    bodies=("{*}body", "{*}back//{*}app"),
    references="{*}back//{*}ref",
    reference_titles=(".//{*}article-title", ".//{*}chapter-title"),
    section="sec",
    heading="title",
    subtitle="{*}front//{*}title-group/{*}subtitle",
    date="{*}front//{*}pub-date/{*}year",
    journal="{*}front//{*}journal-title",
    authors="{*}front//{*}contrib[@contrib-type='author']//{*}name",
    name_parts=("{*}surname", "{*}given-names"),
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
    subtitle="{*}teiHeader//{*}titleStmt/{*}title[@type='sub']",
    date="{*}teiHeader/{*}fileDesc//{*}date",
    journal="{*}teiHeader//{*}monogr/{*}title[@level='j']",
    authors="{*}teiHeader//{*}author/{*}persName",
    name_parts=("{*}surname", "{*}forename"),
)
_SCHEMAS = {"article": _JATS, "TEI": _TEI}

_BLOCKS = frozenset("p s title head sec div list-item item caption figDesc term def break disp-formula formula".split())
_NOT_PROSE = frozenset(
    "xref ref label table table-wrap-foot disp-formula inline-formula formula math tex-math object-id "
    "supplementary-material permissions fn note ref-list".split()
)


def read_paper(xml: bytes) -> Content | Unreadable:
    try:
        root = etree.fromstring(xml, etree.XMLParser(**XML_SETTINGS))
    except etree.XMLSyntaxError as error:
        return Unreadable(f"not valid XML, or past its limits: {error.msg}")
    return paper_content(root)


def paper_content(root: Any) -> Content | Unreadable:
    if not (schema := _SCHEMAS.get(local_name(root))):
        return Unreadable(f"the XML is not one JATS or TEI paper, nor PubMed's: its root is <{local_name(root)}>")
    text = "\n\n".join(filter(None, _parts(root, schema, default_language().headings.written)))
    titles = [line_of(found) for path in (schema.title, schema.subtitle) if (found := root.find(path)) is not None]
    if not titles and not text:
        return Unreadable("the XML has no title, abstract or body where JATS or TEI has them")
    title = ": ".join([titles[0].rstrip(":"), titles[1]]) if len(titles) > 1 and all(titles) else "".join(titles)
    return Content(title if titles else None, text, _columns(root, schema))


def _columns(root: Any, schema: _Schema) -> dict[str, Any]:
    dates = (date.get("when") or line_of(date) for date in root.iterfind(schema.date))
    names = (
        [line_of(it) for part in schema.name_parts for it in name.iterfind(part)]
        for name in root.iterfind(schema.authors)
    )
    return {
        "year": next(filter(None, map(year_in, dates)), None),
        "journal": next(map(line_of, root.iterfind(schema.journal)), None),
        "authors": "; ".join(f"{name[0]}, {' '.join(name[1:])}".rstrip(", ") for name in names if name) or None,
        "keywords": "; ".join(map(line_of, root.iterfind(schema.keywords))) or None,
    }


def _parts(root: Any, schema: _Schema, headings: WrittenHeadings) -> Iterator[str]:
    for abstract in root.iterfind(schema.abstract):  # a teaser may stand before the real one
        # Its own headings, such as "Background", would open sections.
        yield f"{headings.abstract}\n" + running_text(
            abstract, _BLOCKS, lambda it: _dropped(it) or local_name(it) == schema.heading
        )
    if keywords := "; ".join(map(line_of, root.iterfind(schema.keywords))):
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
        if heading is not None and (name := line_of(heading)):
            # TEI is flat, and tells a subsection by its number.
            flat_subsection = "." in heading.get("n", "").rstrip(".")
            number[-1] += not flat_subsection
            yield f"{'.'.join(map(str, number))}{'.1' * flat_subsection} {name}"
        yield from _sections(child, schema, [*number, 0])


def _reference_title(reference: Any, schema: _Schema) -> str:
    return next((line_of(title) for path in schema.reference_titles for title in reference.iterfind(path)), "")


def _dropped(element: Any) -> bool:
    return local_name(element) in _NOT_PROSE


def line_of(element: Any) -> str:
    return running_text(element, ("break", "lb"), _dropped).replace("\n\n", " ")


def _content(file: InputFile) -> Content | Unreadable:
    return read_paper(xml) if isinstance(xml := file.read_whole(MOST_BYTES), bytes) else xml


XML = Format("XML papers", (".xml", ".nxml", ".tei"), content=_content, tells_columns=True, vague=True)
