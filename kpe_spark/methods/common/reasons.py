"""Methods explain their scores with these records, and with plain words for what one document holds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from kpe_spark.candidates.phrases import Candidates, lenient_tags
from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.method import Method
from kpe_spark.text.batch import Batch
from kpe_spark.text.keys import as_shown
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.strings import decode

LOG_ODDS, SUM, PRODUCT = "log_odds", "sum", "product"  # how effects combine

_TAG_NAMES = (  # in the order of the tagger's
    *("noun", "plural noun", "name", "adjective", "-ing form", "participle", "verb", "adverb", "preposition"),
    *("determiner", "conjunction", "number", "possessive", "pronoun", "punctuation", "other word"),
)
_SECTION_NAMES = {
    Section.TITLE: "the title",
    Section.ABSTRACT: "the abstract",
    Section.INTRODUCTION: "the introduction",
    Section.RELATED_WORK: "related work",
    Section.CONCLUSION: "the conclusion",
    Section.HEADING: "a heading",
    Section.REFERENCES: "the references",
    Section.REFERENCE_TITLE: "a reference's title",
    Section.METADATA: "the front or back matter",
}


class Reason(NamedTuple):
    topic: str
    text: str
    effect: float | None = None


class Explanation(NamedTuple):
    """The `base`, with all the effects, gives the score, or its log odds."""

    combined_as: str | None
    base: float | None
    reasons: list[Reason]


Explainer: TypeAlias = Callable[[int], Explanation]  # takes the number of a candidate


@dataclass(frozen=True)
class Scored:
    """A method has scored its candidates of this one document."""

    method: Method
    context: Context
    scores: Array
    stop_words: frozenset[str]  # the user's

    @property
    def batch(self) -> Batch:
        return self.context.batch

    @cached_property
    def tags(self) -> Array:
        return lenient_tags(self.batch)

    def quoted(self, first: int, length: int = 1) -> str:
        return f'"{self.written(first, length)}"'

    def written(self, first: int, length: int = 1) -> str:
        tokens = self.batch.tokens
        return as_shown(
            decode(tokens.chars[tokens.start[first] : tokens.end[int(first) + int(length) - 1]]), self.batch.language
        )

    def name_of(self, candidate: int) -> str:
        return self.quoted(self.context.candidates.first[candidate], self.context.candidates.length[candidate])

    def grammar(self, first: int, length: int) -> str:
        return " + ".join(_TAG_NAMES[tag] for tag in self.tags[first : int(first) + int(length)])

    def sections_of(self, candidate: int) -> list[str]:
        found = np.unique(self.batch.section[occurrences_of(self.context.candidates, candidate)[0]])
        return [_SECTION_NAMES[Section(section)] for section in found if section != Section.BODY]

    def place_of(self, token: int) -> str:
        sentence = int(self.batch.sentence_offsets.searchsorted(token, side="right"))
        return f"in sentence {sentence:,} of {len(self.batch.sentence_offsets) - 1:,}"


def occurrences_of(candidates: Candidates, candidate: int) -> tuple[Array, Array]:
    """Returns the first tokens and the lengths of a candidate's occurrences."""
    own = slice(*candidates.occurrence_offsets[candidate : candidate + 2])
    return candidates.occurrence_first[own].astype(np.int64), candidates.occurrence_length[own].astype(np.int64)


def candidate_at(candidates: Candidates, first: int, length: int) -> int | None:
    found = np.flatnonzero((candidates.occurrence_first == first) & (candidates.occurrence_length == length))
    return int(candidates.occurrence_offsets.searchsorted(found[0], side="right")) - 1 if len(found) else None


def times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(round(count), f"{round(count):,} times")


def counted(count: float, noun: str) -> str:
    return f"{round(count):,} {noun}{'s' * (round(count) != 1)}" if round(count) else f"no {noun}"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
