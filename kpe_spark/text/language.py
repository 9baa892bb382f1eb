"""A `Language` declares all that the analysis needs to know of one language. `kpe_spark.languages` has the values.

A part that a language lacks keeps its default, which matches nothing. A language travels to workers by pickle, so its
functions must be plain ones at the top of a module. Words are in lower case.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from kpe_spark.bundled import Asset
from kpe_spark.kernels.arrays import Array
from kpe_spark.text.strings import Strings
from kpe_spark.text.tags import JJ, NOUNS, TAG_COUNT, VB

WordSet: TypeAlias = frozenset[str]
NEVER = "(?!)"  # a pattern that matches nothing


def word_set(listed: str) -> WordSet:
    return frozenset(listed.split())


class TokenRules(NamedTuple):
    """These rules amend the tokeniser, which by itself cuts at spaces and punctuation."""

    # Tables and models record the version. Raise it with any change to tokens, keys or the n-grams counted.
    version: str
    clitics: tuple[str, ...] = ()  # endings with an apostrophe that are tokens of their own
    # Each pair of words is one token. A small letter stands for either case, and a capital for itself.
    fixed_pairs: tuple[str, ...] = ()


class NormalForms(NamedTuple):
    """These functions give the forms that the variants of a word share."""

    # Both take folded words whose parts have a space between them, and rewrite each part.
    stems: Callable[[Strings], Strings]
    irregular_singulars: Callable[[Strings], Strings] | None = None  # for labels that are stems already
    # This one takes words that each end in a space or a zero, and gives what a plural shares with its singular alone.
    without_number: Callable[[str], str] = str
    scoring_stem: Callable[[str], str] = str  # the stem by which published benchmarks match a word
    acronym_plural: str = "\0"  # the letter that makes an acronym plural
    # A hyphen at the end of a line is kept after a head or before a tail. Elsewhere it only broke a word.
    compound_heads: WordSet = frozenset()
    compound_tails: WordSet = frozenset()


class Lexicon(NamedTuple):
    """These words have a function in a sentence, and no subject."""

    stop_words: WordSet
    prepositions: WordSet = frozenset()  # the stop words that may stand inside an n-gram
    genitive: str = ""  # the preposition that may also stand inside a candidate
    possessive: str = ""  # a clitic that keys leave out
    conjunction: str = "&"  # the word that an ampersand stands for
    subordinators: WordSet = frozenset()  # tagged as prepositions, though they open a clause
    also_acronyms: WordSet = frozenset()  # stop words that are names when they are written in capitals
    also_names: WordSet = frozenset()  # stop words that are names when they have a capital inside a sentence
    abbreviations: WordSet = frozenset()  # after which a full stop ends no sentence
    foreign_function_words: WordSet = frozenset()  # frequent in other languages of its script, and rare in this one


class WrittenHeadings(NamedTuple):
    """A reader writes these headings where a file marks a section in another way."""

    abstract: str = ""
    keywords: str = ""
    references: str = ""
    appendix: str = ""


class Headings(NamedTuple):
    """These patterns find the parts of a paper. The first ten match a heading less its number, in any letter case."""

    abstract: str = NEVER
    introduction: str = NEVER
    related_work: str = NEVER
    conclusion: str = NEVER
    references: str = NEVER
    metadata: str = NEVER
    body: str = NEVER
    late_conclusion: str = NEVER  # an abstract's heading that opens a conclusion when it stands further on
    early_introduction: str = NEVER  # a heading that opens the introduction when it stands first
    continuation: str = "[.:]?"  # what may follow a known name in a heading that has no number
    initial: str = r"[^\W\d_]"  # the letters that a heading may begin with, if they are no small ones
    chapter: str = NEVER
    lettered_appendix: str = NEVER
    affiliation: str = NEVER  # shows that a line under a title names an institution
    common_word: str = NEVER  # shows that such a line is no person's name
    sentence_openers: WordSet = frozenset()  # show that a numbered line is a sentence, and no heading
    section_words: WordSet = frozenset()  # say nothing but which part of a paper follows
    written: WrittenHeadings = WrittenHeadings()


class Apparatus(NamedTuple):
    """These patterns find citations, labels and publishers' notices."""

    before_citation: str = NEVER  # what may stand before the names, inside a citation's brackets
    venue: str = NEVER  # the start of a reference's venue, where only a comma parts it from the title
    name_joiners: str = NEVER  # the words in a list of authors that are no names
    numbered_labels: WordSet = frozenset()  # name a figure or table when a number follows
    notices: tuple[str, ...] = ()  # each matches a whole notice in running text
    notice_openings: WordSet = frozenset()  # the first words of those notices
    licence_line: str = NEVER  # shows that a line of a PDF's first page belongs to the publisher's notice


class PhrasePatterns(NamedTuple):
    """A noun phrase begins with one of `first_tags`, ends with one of `last_tags`, and has none of `barred_tags`."""

    first_tags: tuple[int, ...] = tuple(range(TAG_COUNT))
    last_tags: tuple[int, ...] = NOUNS
    barred_tags: tuple[int, ...] = (VB,)
    # From the tags and the sentence starts, it tells which participles act as adjectives, and which as nouns.
    participles: Callable[[Array, Array], tuple[Array, Array]] | None = None
    vague_adjectives: WordSet = frozenset()  # point to a thing or judge it, and do not say what kind it is
    suffixes: str = NEVER  # matches a whole derived word, with a group for each ending

    @property
    def adjectives_follow(self) -> bool:
        return JJ in self.last_tags


class Background(NamedTuple):
    """These tables of general text serve where the user gives none, and set the scale of those that are given."""

    idf: Asset
    titles: Asset
    frequent_words: Asset


class Language(NamedTuple):
    code: str  # ISO 639-1
    name: str
    tokens: TokenRules
    forms: NormalForms
    lexicon: Lexicon
    tagger: Asset
    background: Background
    patterns: PhrasePatterns = PhrasePatterns()
    headings: Headings = Headings()
    apparatus: Apparatus = Apparatus()
    latin_script: bool = True
