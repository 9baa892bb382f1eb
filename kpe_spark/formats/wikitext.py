"""This module turns MediaWiki markup into running text."""

import re
from collections import defaultdict
from itertools import pairwise

import mwparserfromhell
from mwparserfromhell.nodes import Tag, Wikilink

_NOT_PROSE = frozenset({"ref", "references", "table", "code", "pre", "source", "syntaxhighlight", "chem"})
_NOT_A_PLAIN_LINK = re.compile(r"\s*(?:(?i:file|image|media|category)\s*:|[a-z]{2,3}(?:-[a-z]+)*:\S|simple:)")
# Stripped with no space left, these would join two words.
_BREAK = re.compile(r"</?br\s*/?>|(?=</?(?:div|p|li|dd|dt|blockquote|center)\b)", re.IGNORECASE)
_STYLE_OR_SWITCH = re.compile(r"'{2,}|__[A-Z]+__")
_BRACKET = re.compile(r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}(?!\})|\[(?=\w*:?//)|\]|<!--|-->|<(/?)([a-zA-Z]\w*+)([^<>]*+>)?")
_OPENED_BY = {"}}": "{{", "]]": "[[", "|}": "{|", "]": "[", "-->": "<!--"}
_NEVER_CLOSED = frozenset("br hr wbr img meta link".split())
_MOST_UNCLOSED = 20


def _without_many_unclosed(wikitext: str) -> str:
    """The parser searches the rest of the page for the end of each opening, so many take quadratic time."""
    openings: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for found in _BRACKET.finditer(wikitext):
        closes, tag, rest = found.groups()
        kind = (tag.lower() if rest else "<") if tag else _OPENED_BY.get(found[0], found[0])
        if (closes and rest) or found[0] in _OPENED_BY:
            del openings[kind][-1:]
        elif kind not in _NEVER_CLOSED and not (rest or "").endswith("/>"):
            openings[kind].append(found.span())
    unclosed = sorted(span for spans in openings.values() for span in spans)
    if len(unclosed) <= _MOST_UNCLOSED:
        return wikitext
    return " ".join(wikitext[end:start] for (_, end), (start, _) in pairwise([(0, 0), *unclosed, (len(wikitext), 0)]))


def plain_text(wikitext: str) -> str:
    """Returns the text without templates, tables, footnotes, pictures, categories and links to other languages."""
    # Unbalanced italics are common, and would make the parser give up on the markup around them.
    code = mwparserfromhell.parse(_BREAK.sub(" ", _without_many_unclosed(wikitext)), skip_style_tags=True)
    for node in code.filter(forcetype=(Tag, Wikilink)):
        # Emptied and not removed, which would search the page once for each.
        if isinstance(node, Tag) and str(node.tag).lower() in _NOT_PROSE:
            node.contents = ""
        elif isinstance(node, Wikilink) and _NOT_A_PLAIN_LINK.match(str(node.title)):
            node.text = ""
    return _STYLE_OR_SWITCH.sub("", code.strip_code())
