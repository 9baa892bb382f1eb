"""This module counts hits and misses against gold labels, matched just as `kpe evaluate` matches them."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kpe_spark.errors import InputError
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.registry import identified
from kpe_spark.progress import counting
from kpe_spark.report.lots import lot
from kpe_spark.text.documents import Document
from kpe_spark.text.language import Language
from kpe_spark.training.evaluation import Answer, answer_of, first_of_each_id, gold_answers, matches, measures, tally

MOST_DOCUMENTS, LONGEST_CURVE = 2000, 30
_MISSES_SHOWN = 10


class Labels(NamedTuple):
    names: dict[Answer, str]
    answers: list[Answer]
    present: list[Answer]  # those that occur in the document

    @classmethod
    def of(cls, document: Document, language: Language) -> "Labels":
        names = {answer_of(forms, document.stemmed, language): forms[0] for forms in document.keyphrases or ()}
        return cls(names, *gold_answers(document, language))


class Marks(NamedTuple):
    hits: set[str]  # of the phrases returned
    missed: list[str]  # gold phrases that occur in the document
    absent: list[str]  # and those that do not


class Point(NamedTuple):
    """A point's figures are in percent, and averaged by document."""

    k: int
    precision: float
    recall: float
    f1: float


class Scores(NamedTuple):
    scored: int
    labelled: int
    without_row: int
    hits: int
    others: int
    missed: int
    absent: int
    curve: list[Point]
    present_curve: list[Point]
    often_missed: list[tuple[str, int]]


@dataclass(frozen=True)
class Gold:
    labels: dict[str, Labels]  # by id, of a sample
    labelled: int
    language: Language

    @classmethod
    def read(cls, inputs: Inputs, language: Language, strict: bool) -> "Gold":
        """Unless `strict`, documents with no labels are passed over."""
        if not strict:
            files = tuple(file for file in map(identified, inputs.files) if not file.is_one_document)
            inputs = replace(inputs, files=files, columns=replace(inputs.columns, content="labelled"))
        labelled = 0

        def usable() -> Iterator[Document]:
            for document in counting(inputs.documents(), "reading gold labels"):
                if strict and document.reason:
                    raise InputError(f"Cannot use the gold document at {document.source}: {document.reason}.")
                if strict or document.keyphrases:
                    yield document

        def counted() -> Iterator[Document]:
            nonlocal labelled
            for document in first_of_each_id(usable()):
                labelled += 1
                yield document

        sample = heapq.nsmallest(MOST_DOCUMENTS, counted(), key=lambda document: lot(str(document.id)))
        return cls(
            {str(each.id): Labels.of(each, language) for each in counting(sample, "stemming")}, labelled, language
        )

    def marks(self, id: str, phrases: Sequence[str]) -> Marks:
        labels = self.labels[id]
        found = matches(phrases, labels.answers, self.language)
        left = [answer for answer in labels.names if answer not in found.values()]
        missed, absent = ([labels.names[one] for one in left if (one in labels.present) == side] for side in (1, 0))
        return Marks({phrase for phrase, answer in found.items() if answer}, missed, absent)

    def scores(self, predictions: Mapping[str, Sequence[str]]) -> Scores:
        marks = [self.marks(id, predictions.get(id, ())) for id in self.labels]
        hits, missed, absent = (sum(map(len, side)) for side in zip(*marks, strict=True))
        cuts = range(1, min(max(1, *map(len, predictions.values())), LONGEST_CURVE) + 1)

        def curve(answers: dict[str, list[Answer]]) -> list[Point]:
            tallies = np.array(
                [tally(predictions.get(id, ()), own, self.language, cuts) for id, own in answers.items()], float
            )
            means = 100 * measures(tallies).mean(axis=0) if answers else []
            return [Point(k, *row) for k, row in enumerate(means, 1)]

        misses = Counter(phrase.lower() for own in marks for phrase in own.missed)
        often = sorted((item for item in misses.items() if item[1] > 1), key=lambda item: (-item[1], item[0]))
        return Scores(
            *(len(self.labels), self.labelled, len(self.labels) - len(predictions)),
            *(hits, sum(map(len, predictions.values())) - hits, missed, absent),
            curve({id: labels.answers for id, labels in self.labels.items()}),
            curve({id: labels.present for id, labels in self.labels.items() if labels.present}),
            often[:_MISSES_SHOWN],
        )
