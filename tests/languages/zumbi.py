"""Zumbi is a made-up language, whose adjectives follow their nouns.

Nouns end in -um, or -umi in the plural, adjectives in -el, and verbs in -at.
The tests copy this file into a package of its own, beside a tagger and tables.
"""

import re

from kpe_spark.bundled import Asset
from kpe_spark.text.language import Background, Headings, Language, Lexicon, NormalForms, PhrasePatterns, TokenRules
from kpe_spark.text.strings import Strings
from kpe_spark.text.tags import JJ, NOUNS


def singular(joined):
    return re.sub(r"umi\b", "um", joined)


def stems(words):
    return Strings.split(singular(words.joined()))


LANGUAGE = Language(
    code="xx",
    name="Zumbi",
    tokens=TokenRules("zumbi-1", clitics=("'ku",), fixed_pairs=("ne lum", "жу лум")),
    forms=NormalForms(stems, without_number=singular, scoring_stem=singular),
    lexicon=Lexicon(
        frozenset(["ta", "ne", "zo", "'ku"]),
        genitive="zo",
        possessive="'ku",
        conjunction="ne",
        abbreviations=frozenset(["prf"]),
        foreign_function_words=frozenset(["the", "of"]),
    ),
    tagger=Asset("tagger", "zumbi"),
    background=Background(*(Asset(name, "zumbi") for name in Background._fields)),
    patterns=PhrasePatterns(first_tags=NOUNS, last_tags=(*NOUNS, JJ), vague_adjectives=frozenset(["novel"])),
    headings=Headings(
        abstract="kurzum", conclusion="итогум", references="fontumi", section_words=frozenset(["kurzum"])
    ),
)
