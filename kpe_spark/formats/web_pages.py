"""This module reads an HTML page. trafilatura finds the article in it, where the page is long enough to have one."""

import logging
import re
import warnings
from collections import Counter
from dataclasses import replace
from itertools import islice
from typing import Any

from lxml import etree, html

from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.lines import whole_text
from kpe_spark.formats.markup import running_text
from kpe_spark.formats.records import NOT_DECODED, Content, Unreadable

_BLOCKS = frozenset(
    "p div section article main header footer nav h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table caption td th blockquote "
    "pre figure figcaption details summary address center form fieldset legend br hr".split()
)
_ARTICLE_BLOCKS = frozenset("p div head list item quote table row cell lb".split())  # as trafilatura names them
# Not <head>: where a page omits <body>, the parser may leave its sections there.
_UNSEEN = "title script style noscript template button select textarea label svg math iframe dialog".split()
_FURNITURE = frozenset({"nav", "aside", "footer"})
_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "menu", "dialog"})
_NAMED_AS_FURNITURE = re.compile(
    r"(?:^|\s)(?:nav(?:bar|igation)?|menu|sidebar|footer|breadcrumbs?|cookies?[-_]\w+)(?:\s|$)", re.IGNORECASE
)
_NAMED_BY_HEADING = frozenset("section h1 h2 h3 h4 h5 h6".split())  # so an id such as "social-media" marks no furniture
_HIDING = re.compile(r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_END_OF_PAGE = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)  # a browser reads on, and libxml2 does not
_HEADINGS_TRIED = 10
_SHORT = 600  # characters, below which trafilatura has too little to judge by
_LEAST_SHARE = 0.4  # of a page's text; with less, the page is a thread or a list, and has no one article
# Past these, its time grows faster than the page.
MOST_ELEMENTS, DEEPEST = 12_000, 100


def read_page(page: str) -> Content | Unreadable:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_END_OF_PAGE.sub("", page).encode(), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):  # the parser stopped there
        return Unreadable("the page is nested too deeply")
    if root is None:
        return Content(None, "")
    named = next((running_text(it, (), lambda _: False) for it in root.iterfind("head/title")), None)
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    elements = list(root.iter())  # while they are held, each element has one proxy, which can be a key
    _tidy(root, elements)
    title, text, unlinked = _without_furniture(root, elements)
    if len(text) >= _SHORT and _is_usual(elements) and len(article := _article(root)) >= _LEAST_SHARE * unlinked:
        text = article or text
    # The page's own heading is its title; <title> usually has the site's name too.
    return Content(title or named, text.removeprefix(f"{title}\n\n") if title else text)


def _lengths(elements: list[Any]) -> Counter[Any]:
    """Returns the length of each element's text, less that of its links, which most navigation is."""
    lengths: Counter[Any] = Counter()
    for element in reversed(elements):
        lengths[element] = 0 if element.tag == "a" else lengths[element] + len((element.text or "").strip())
        lengths[element.getparent()] += lengths[element] + len((element.tail or "").strip())
    return lengths


def _tidy(root: Any, elements: list[Any]) -> None:
    """Empties what is hidden, unless it is all but the whole page, which a script would then reveal."""
    lengths = _lengths(elements)
    for element in reversed(elements):
        is_hidden = element.get("hidden") not in (None, "until-found") or _HIDING.search(element.get("style", ""))
        if is_hidden and lengths[element] <= 0.95 * lengths[root]:
            element.clear(keep_tail=True)
        elif is_hidden:
            element.attrib.pop("hidden", None)
            element.attrib.pop("style", None)
        if element.tag in _NAMED_BY_HEADING or "section" in element.get("class", "").split():
            element.attrib.pop("id", None)
        if element.tag == "a" and not element.tail and (after := element.getnext()) is not None and after.tag == "a":
            element.tail = "" if after.get("href") == element.get("href") is not None else " "


def _without_furniture(root: Any, elements: list[Any]) -> tuple[str | None, str, int]:
    """Returns the page's heading, the rest of what is not plainly navigation, and its length without links."""
    lengths = _lengths(elements)
    mains = [it for it in root.xpath("//main | //*[@role='main']") if lengths[it]]
    articles = [it for it in root.iter("article") if lengths[it] > lengths[root] / 2]  # and no comment or teaser
    content = next(iter(mains + articles), root)

    def is_furniture(element: Any) -> bool:
        is_marked = element.tag in _FURNITURE or element.get("role") in _ROLES
        is_banner = element.tag == "header" and content is root and element.getparent().tag != "article"
        named = _NAMED_AS_FURNITURE.search(f"{element.get('class')} {element.get('id')}")
        # What is left unclosed holds the rest of the page.
        most = 0.9 if is_marked or is_banner else 0.5
        return bool(is_marked or is_banner or named) and lengths[element] <= most * lengths[content]

    heading, headings = None, set(islice(content.iter("h1"), _HEADINGS_TRIED))

    def is_dropped(element: Any) -> bool:
        nonlocal heading
        if element in headings and heading is None and running_text(element, (), is_furniture):
            heading = element
        is_menu_link = element.tag == "a" and element.getparent().tag in _FURNITURE
        return element is heading or is_menu_link or is_furniture(element)

    text = running_text(content, _BLOCKS, is_dropped)
    unlinked = running_text(content, (), lambda element: element.tag == "a" or is_furniture(element))
    title = None if heading is None else running_text(heading, _BLOCKS, is_furniture).replace("\n\n", " ")
    return title, text, len(unlinked)


def _is_usual(elements: list[Any]) -> bool:
    depths: Counter[Any] = Counter()
    for element in elements[:MOST_ELEMENTS]:
        depths[element] = depths[element.getparent()] + 1
    return len(elements) <= MOST_ELEMENTS and max(depths.values()) <= DEEPEST


def _article(root: Any) -> str:
    with warnings.catch_warnings(action="ignore"):  # of what it would need to download pages, which it never does here
        import trafilatura

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)  # it logs each page in which it finds nothing
    found: Any = trafilatura.bare_extraction(root, include_comments=False)
    return "" if found is None else running_text(found.body, _ARTICLE_BLOCKS, lambda _: False)


def _content(file: InputFile) -> Content | Unreadable:
    from w3lib.encoding import html_body_declared_encoding

    page = whole_text(file)
    # Scrapers save pages as UTF-8 and leave the declaration as it was, so it counts only for the others.
    if page == Unreadable(NOT_DECODED) and (
        declared := html_body_declared_encoding(file.head().encode(errors="ignore"))
    ):
        page = whole_text(replace(file, encoding=declared))
    return read_page(page) if isinstance(page, str) else page


HTML = Format("HTML", (".html", ".htm", ".xhtml"), content=_content)
