"""This module turns MediaWiki markup into running text."""

import re

import mwparserfromhell
from mwparserfromhell.nodes import Tag, Wikilink

_NOT_PROSE = frozenset({"ref", "references", "table", "code", "pre", "source", "syntaxhighlight", "chem"})
_NOT_A_PLAIN_LINK = re.compile(r"\s*(?:(?i:file|image|media|category)\s*:|[a-z]{2,3}(?:-[a-z]+)*:\S|simple:)")
# Stripped with no space left, these would join two words.
_BREAK = re.compile(r"</?br\s*/?>|(?=</?(?:div|p|li|dd|dt|blockquote|center)\b)", re.IGNORECASE)
_STYLE_OR_SWITCH = re.compile(r"'{2,}|__[A-Z]+__")


def plain_text(wikitext: str) -> str:
    """Returns the text without templates, tables, footnotes, pictures, categories and links to other languages."""
    # Unbalanced italics are common, and would make the parser give up on the markup around them.
    code = mwparserfromhell.parse(_BREAK.sub(" ", wikitext), skip_style_tags=True)
    for node in code.filter(forcetype=(Tag, Wikilink)):
        # Emptied and not removed, which would search the page once for each.
        if isinstance(node, Tag) and str(node.tag).lower() in _NOT_PROSE:
            node.contents = ""
        elif isinstance(node, Wikilink) and _NOT_A_PLAIN_LINK.match(str(node.title)):
            node.text = ""
    return _STYLE_OR_SWITCH.sub("", code.strip_code())
