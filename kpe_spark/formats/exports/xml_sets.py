"""This module reads PubMed's XML and PubMed Central's sets of papers, with one record in memory at a time."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from lxml import etree

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.exports.entry import Entry
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.markup import XML_SETTINGS, local_name, running_text
from kpe_spark.formats.records import Records, Unreadable
from kpe_spark.formats.xml_papers import line_of, paper_content


def _members(file: InputFile) -> Iterator[Any]:
    """Yields the children of the root, and last an `Unreadable` if the XML breaks off."""
    with file.open() as stream:
        try:
            for _, element in etree.iterparse(stream, **XML_SETTINGS):
                if (parent := element.getparent()) is not None and parent.getparent() is None:
                    yield element
                    while element.getprevious() is not None:
                        del parent[0]
        except etree.XMLSyntaxError as error:
            yield Unreadable(f"not valid XML from here on, or past its limits: {error.msg}")


def _numbered(file: InputFile, records: Iterator[dict[str, Any] | Unreadable]) -> Records:
    return ((f"{file.location}, item {number}", record) for number, record in enumerate(records, 1))


def _citations(file: InputFile, columns: Columns) -> Records:
    members = (it for it in _members(file) if isinstance(it, Unreadable) or it.tag != "DeleteCitation")
    return _numbered(file, (it if isinstance(it, Unreadable) else _entry(it).record(columns) for it in members))


def _entry(article: Any) -> Entry:
    def every(*paths: str) -> list[str]:
        return next((found for path in paths if any(found := list(map(_words, article.iterfind(path))))), [])

    def first(*paths: str) -> str:
        return next(iter(every(*paths)), "")

    authors = chain(article.iterfind("*/Article/AuthorList/Author"), article.iterfind("*/AuthorList/Author"))
    return Entry(
        first("*/PMID"),
        first("*/ArticleIdList/ArticleId[@IdType='doi']", ".//ELocationID[@EIdType='doi']"),
        first(".//ArticleTitle", ".//VernacularTitle", ".//BookTitle"),
        "\n\n".join(filter(None, every(".//Abstract/AbstractText", ".//OtherAbstract/AbstractText"))),
        first(".//PubDate/Year", ".//PubDate/MedlineDate"),
        first(".//Journal/Title", ".//BookTitle"),
        [
            ", ".join(_words(part) for part in author if part.tag in ("LastName", "ForeName", "CollectiveName"))
            for author in authors
        ],
        every(".//KeywordList/Keyword"),
    )


def _words(element: Any) -> str:
    return running_text(element, (), lambda inner: local_name(inner) == "math")


def _papers(file: InputFile, _: Columns) -> Records:
    papers = (it if isinstance(it, Unreadable) else _paper(it) for it in _members(file))
    opening = list(islice(papers, 2))
    if len(opening) == 1 and isinstance(opening[0], dict):  # a file that is one document has its name as its id
        opening[0]["id"] = file.name
    return _numbered(file, chain(opening, papers))


def _paper(article: Any) -> dict[str, Any] | Unreadable:
    ids = {it.get("pub-id-type"): line_of(it) for it in article.iterfind("{*}front//{*}article-id")}
    number = ids.get("pmcid") or ids.get("pmc")
    id = f"PMC{number.removeprefix('PMC')}" if number else ids.get("pmid") or ids.get("doi")
    if isinstance(content := paper_content(article), Unreadable):
        return Unreadable(content.reason, {"id": id})
    return {**content.columns, "id": id, "title": content.title, "text": content.text}


def _has_root(name: str, head: str) -> bool:
    root = re.search(r"<([^?!\s/>]+)", head) if head.lstrip().startswith("<") else None
    return bool(root and root[1] == name)


PUBMED = Format("PubMed XML", records=_citations, recognises=partial(_has_root, "PubmedArticleSet"))
PAPER_SET = Format("PubMed Central's sets", records=_papers, recognises=partial(_has_root, "pmc-articleset"))
