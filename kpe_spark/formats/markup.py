"""This module takes the running text from an HTML or XML tree."""

import re
from collections.abc import Callable, Collection
from html.entities import html5
from typing import Any

from lxml import etree

_SPACE = re.compile(r"[ \t\r\n]+")
# No entity is expanded and no DTD is loaded. libxml2 itself refuses a depth above 256. GROBID repeats an xml:id.
XML_SETTINGS = dict.fromkeys(("resolve_entities", "load_dtd", "collect_ids"), False) | {
    "no_network": True,
    "remove_comments": True,
}
_BREAK = "\0"  # which no tree can hold


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def running_text(root: Any, blocks: Collection[str], is_dropped: Callable[[Any], bool]) -> str:
    """Returns a tree's text, with a blank line between blocks and one space for any other white space."""
    parts: list[str] = []
    pending = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
        elif item.tag is etree.Entity:  # never expanded; those that XML papers borrow from HTML are looked up
            parts.append(html5.get(f"{item.name};", " "))
        elif local_name(item):
            edge = _BREAK if local_name(item) in blocks else ""
            parts.append(edge)
            if item is root or not is_dropped(item):
                parts.append(item.text or "")
                pending.append(edge)
                pending += (piece for child in reversed(item) for piece in (child.tail or "", child))
    paragraphs = (_SPACE.sub(" ", paragraph).strip() for paragraph in "".join(parts).split(_BREAK))
    return "\n\n".join(filter(None, paragraphs))
