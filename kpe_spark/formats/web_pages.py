"""This module reads an HTML page, without its navigation."""

import re
from typing import Any

from lxml import etree

from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.lines import whole_text
from kpe_spark.formats.markup import running_text
from kpe_spark.formats.records import Content, Unreadable

_BLOCKS = frozenset(
    "p div section article main header footer h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table caption td th blockquote pre "
    "figure figcaption details summary address center form fieldset legend br hr".split()
)
# Not <head>: where a page omits <body>, the parser may leave its sections there.
_NOT_PROSE = frozenset(
    "title script style noscript template nav aside footer button select textarea label svg math iframe dialog".split()
)
_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "menu", "dialog"})
# Whole class names only: "has-sidebar" may be on the content itself.
_NAMED_AS_FURNITURE = re.compile(
    r"(?:^|\s)(?:(?:site|main|top|page|global)[-_]?)?"
    r"(?:nav(?:bar|box|igation)?|menu|sidebar|footer|breadcrumbs?|toc"
    r"|cookies?[-_](?:banner|bar|notice|consent)|skip[-_]link)(?:\s|$)",
    re.IGNORECASE,
)
_TOO_DEEP = "the page is nested too deeply"


def read_page(html: str) -> Content | Unreadable:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(html.encode(), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):  # the parser stopped there
        return Unreadable(_TOO_DEEP)
    if root is None:
        return Content(None, "")
    mains = root.xpath("(//main | //*[@role='main'])[not(@hidden)]")
    articles = root.findall(".//article")
    is_whole = len(articles) == 1 and _length(articles[0]) > _length(root) / 2  # and not a comment or a teaser
    content = mains[0] if mains else articles[0] if is_whole else root
    half = _length(content) / 2

    def is_furniture(element: Any) -> bool:
        if element.tag in ("html", "body"):
            return False
        site_header = element.tag == "header" and content is root and not element.xpath("ancestor::article")
        # A section's id comes from its heading, and what holds most of the text is no furniture.
        named = element.tag != "section" and _NAMED_AS_FURNITURE.search(f"{element.get('class')} {element.get('id')}")
        marked = element.get("role") in _ROLES or element.get("hidden") not in (None, "until-found")
        return element.tag in _NOT_PROSE or site_header or marked or bool(named and _length(element) < half)

    # The page's own heading is its title; <title> usually has the site's name too.
    headings = (found for found in content.iter("h1") if not any(map(is_furniture, found.iterancestors())))
    heading = next(headings, root.find("head/title"))
    title = None if heading is None else running_text(heading, (), is_furniture)
    return Content(title, running_text(content, _BLOCKS, lambda element: element is heading or is_furniture(element)))


def _length(element: Any) -> int:
    """Returns the length of an element's text, less that of its links, which most navigation is."""
    return len(running_text(element, (), lambda inner: inner.tag in _NOT_PROSE or inner.tag == "a"))


def _content(file: InputFile) -> Content | Unreadable:
    return read_page(html) if isinstance(html := whole_text(file), str) else html


HTML = Format("HTML", (".html", ".htm", ".xhtml"), content=_content)
