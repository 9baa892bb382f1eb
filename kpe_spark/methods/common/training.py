"""This module defines the two kinds of learner, and turns labelled documents into examples."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from kpe_spark.candidates.phrases import Candidates
from kpe_spark.errors import InputError
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.method import Method
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.analysis import phrase_keys
from kpe_spark.text.batch import Batch
from kpe_spark.text.documents import Document
from kpe_spark.text.language import Language


class Labelled(NamedTuple):
    candidates: Candidates
    features: Array  # float32, a column for each candidate
    label: Array


class CandidateLearner(ABC):
    """This kind of learner describes candidates on Spark's workers, and fits a sample of them on the driver."""

    tally_size = 0  # above zero, the counts of `tally` are summed over all documents before any is described

    @property
    @abstractmethod
    def table_kinds(self) -> tuple[str, ...]: ...

    @abstractmethod
    def describe(self, batch: Batch, gold: list[set[str]], statistics: Statistics) -> Labelled: ...

    @abstractmethod
    def fit(self, features: Array, label: Array) -> Method:
        """`features` has a row for each example, and may be overwritten."""

    def tally(self, batch: Batch, gold: list[set[str]]) -> Array:
        return np.zeros(self.tally_size, np.int64)

    def with_tally(self, total: Array) -> Self:
        return self


class Fitted(NamedTuple):
    method: Method
    label: Array  # of the examples that it learned from


class DocumentLearner(ABC):
    """This kind of learner fits a sample of whole documents on the driver, and is tried on some that are held out."""

    @property
    @abstractmethod
    def table_kinds(self) -> tuple[str, ...]: ...

    @abstractmethod
    def fit(self, documents: Sequence[Document], statistics: Statistics, language: Language) -> Fitted: ...

    @abstractmethod
    def bundled(self) -> dict[str, Method]:
        """Returns the bundled models that a trained one is compared with, by name."""


Learner: TypeAlias = CandidateLearner | DocumentLearner


class Examples(NamedTuple):
    features: Array  # a row for each example
    label: Array
    draw: Array  # a pseudo-random number that depends on the example alone: it samples and orders them


def gold_keys(labels: Sequence[Sequence[Sequence[str]]], stemmed: Sequence[bool], language: Language) -> list[set[str]]:
    """Returns, for each document, the keys of every accepted form of its keyphrases."""
    forms = [[form for phrase in phrases for form in phrase] for phrases in labels]
    keys = {}
    for flag in set(stemmed):
        alike = [form for found, its_flag in zip(forms, stemmed, strict=True) if its_flag == flag for form in found]
        keys[flag] = dict(zip(alike, phrase_keys(alike, language, flag), strict=True))
    return [{keys[flag][form] for form in found} for found, flag in zip(forms, stemmed, strict=True)]


def make_examples(batch: Batch, gold: list[set[str]], learner: CandidateLearner, statistics: Statistics) -> Examples:
    candidates, features, label = learner.describe(batch, gold, statistics)
    of_field = batch.fields.hashes()
    draw = candidates.key_hash ^ (of_field[::2] + of_field[1::2])[candidates.document]
    return Examples(np.ascontiguousarray(features.T), label, draw.view(np.int64))


def require_both_classes(label: Array) -> None:
    if not label.any():
        raise InputError(
            "There is no positive example, so nothing to learn: no labelled keyphrase is a candidate in its document. "
            "Labels in one cell need ';' between them."
        )
    if label.all():
        raise InputError("There is no negative example, so nothing to learn: every candidate is a labelled keyphrase.")
