"""This module turns MediaWiki markup into running text."""

import re
from collections import Counter
from itertools import pairwise

import mwparserfromhell
from mwparserfromhell.nodes import Tag, Wikilink

_NOT_PROSE = frozenset({"ref", "references", "table", "code", "pre", "source", "syntaxhighlight", "chem"})
_NOT_A_PLAIN_LINK = re.compile(r"\s*(?:(?i:file|image|media|category)\s*:|[a-z]{2,3}(?:-[a-z]+)*:\S|simple:)")
# Stripped with no space left, these would join two words.
_BREAK = re.compile(r"</?br\s*/?>|(?=</?(?:div|p|li|dd|dt|blockquote|center)\b)", re.IGNORECASE)
_STYLE_OR_SWITCH = re.compile(r"'{2,}|__[A-Z]+__")
_BRACKET = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|\{\||(?m:^)[ \t]*+\|\}(?!\})|\[(?=\w*:?//)|\]|<!--|-->|<(/?)([a-zA-Z]\w*+)([^<>]*+>)?"
)
_OPENED_BY = {"}}": "{{", "]]": "[[", "|}": "{|", "]": "[", "-->": "<!--"}
_NEVER_CLOSED = frozenset("br hr wbr img meta link".split())
_VERBATIM = {"<!--": "-->"} | {tag: f"</{tag}>" for tag in ("nowiki", "pre", "math", "source", "syntaxhighlight")}
_MOST_UNCLOSED = 20


def _without_many_unclosed(wikitext: str) -> str:
    """The parser searches the rest of the page for the end of each opening, so many take quadratic time."""
    stack: list[tuple[str, tuple[int, int]]] = []
    open_now: Counter[str] = Counter()
    unclosed = []
    last_closing = {kind: wikitext.rfind(closing) for kind, closing in _VERBATIM.items()}
    for found in _BRACKET.finditer(wikitext):
        closes, tag, rest = found.groups()
        mark = found[0].lstrip()
        kind = (tag.lower() if rest else "<") if tag else _OPENED_BY.get(mark, mark)
        is_closing = (closes and rest) or mark in _OPENED_BY
        if stack and stack[-1][0] in _VERBATIM and not (is_closing and kind == stack[-1][0]):
            continue
        while is_closing and open_now[kind]:  # what was opened inside it, and is still open, can never be closed
            inner, span = stack.pop()
            open_now[inner] -= 1
            if inner == kind:
                break
            unclosed.append(span)
        if is_closing or kind in _NEVER_CLOSED or (rest or "").endswith("/>"):
            continue
        if kind in _VERBATIM and found.start() > last_closing[kind]:
            unclosed.append(found.span())
        else:
            stack.append((kind, found.span()))
            open_now[kind] += 1
    unclosed = sorted(unclosed + [span for _, span in stack])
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
