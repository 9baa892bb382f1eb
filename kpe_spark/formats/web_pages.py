"""An HTML page, without its navigation."""

import re
from typing import Any

from lxml import etree

from kpe_spark.formats.markup import running_text
from kpe_spark.formats.records import Content, Unreadable

_BLOCKS = frozenset(
    "p div section article main header footer h1 h2 h3 h4 h5 h6 li dt dd td th blockquote pre figcaption br hr".split()
)
_NOT_PROSE = frozenset(
    "head script style noscript template nav aside footer button select textarea label svg math iframe dialog".split()
)
_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "menu", "dialog"})
# Whole class names only: "has-sidebar" may be on the content itself.
_NAMED_AS_FURNITURE = re.compile(
    r"(?:^|\s)(?:(?:site|main|top|page|global)[-_]?)?"
    r"(?:nav(?:bar|box|igation)?|menu|sidebar|footer|breadcrumbs?|toc|cookies?(?:[-_]\w+)?|skip[-_]link)(?:\s|$)",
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
    mains, articles = root.xpath("//main | //*[@role='main']"), root.xpath("//article")
    content = mains[0] if mains else articles[0] if len(articles) == 1 else root

    def is_furniture(element: Any) -> bool:
        if element.tag in ("html", "body"):
            return False
        site_header = element.tag == "header" and content is root and not element.xpath("ancestor::article")
        named = _NAMED_AS_FURNITURE.search(f"{element.get('class', '')} {element.get('id', '')}")
        marked = element.get("role") in _ROLES or element.get("hidden") is not None
        return element.tag in _NOT_PROSE or site_header or marked or bool(named)

    # The page's own heading is its title; <title> usually has the site's name too.
    headings = (found for found in content.iter("h1") if not any(map(is_furniture, found.iterancestors())))
    heading = next(headings, root.find("head/title"))
    title = None if heading is None else running_text(heading, (), is_furniture)
    return Content(title, running_text(content, _BLOCKS, lambda element: element is heading or is_furniture(element)))
