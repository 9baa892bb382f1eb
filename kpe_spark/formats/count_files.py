"""This module reads the lines of n-gram count files. Tabs separate the fields.

Web 1T              ngram  count
Google Books 2009   ngram  year  matches  pages  volumes
Google Books 2012   ngram  year  matches  volumes
Google Books 2020   ngram  year,matches,volumes  year,matches,volumes ...
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kpe_spark.text.language import Language

NOT_A_COUNT = "not an n-gram and its counts in the Web 1T or Google Books layout"

_COUNT = r"[0-9]{1,15}"  # so that their sums fit 64 bits
_LINE = re.compile(
    rf"([^\t]+)(?:\t({_COUNT})|\t[0-9]{{4}}\t({_COUNT})(?:\t{_COUNT})?\t({_COUNT})"
    rf"|((?:\t[0-9]{{4}},{_COUNT},{_COUNT})+))\s*"
)
# Google Books lists each n-gram again with tags, as in quality_NOUN and _ADJ_.
_TAGGED = re.compile(r"_(?:NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|\.|ROOT|START|END)_?(?= |$)")


class Listed(NamedTuple):
    ngram: str
    df: int  # Web 1T has no count of documents, so there it is `tf`
    tf: int


def is_count(line: str) -> bool:
    return _LINE.fullmatch(line) is not None


def summed_counts(lines: Iterable[str], language: Language) -> list[Listed]:
    """Returns each untagged n-gram as running text would spell it, with its counts summed over the years."""
    totals: dict[str, list[int]] = {}
    for match in filter(None, map(_LINE.fullmatch, lines)):
        ngram, count, matches, volumes, years = match.groups()
        total = totals.setdefault(ngram, [0, 0])
        triples = [year.split(",") for year in years.split()] if years else [("", count or matches, count or volumes)]
        for _, tf, df in triples:
            total[0] += int(df)
            total[1] += int(tf)
    possessive = language.lexicon.possessive  # count files set it apart from its word
    joined_possessive = f" {possessive}", possessive or " "
    return [
        Listed(ngram.replace(" - ", "-").replace(*joined_possessive), *total)
        for ngram, total in totals.items()
        if not _TAGGED.search(ngram)
    ]


def repeats_others(name: str, names_beside: set[str]) -> bool:
    """Tells whether a file is Web 1T's total, one of its indexes, or its second copy of the words."""
    second_copy = name.startswith("vocab_cs") and not names_beside.isdisjoint(("vocab", "vocab.gz"))
    return second_copy or name == "total" or name.endswith("gm.idx")
