"""This module gathers all that a report says, in two passes over the rows and one for the sample's text."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kpe_spark.collection.index.summary import finished_attempts
from kpe_spark.errors import InputError
from kpe_spark.formats.inputs import Inputs
from kpe_spark.report import phrases
from kpe_spark.report.gold import Gold, Scores
from kpe_spark.report.lots import lots
from kpe_spark.report.problems import Group, Problems, rejects_in
from kpe_spark.report.sample import DOCUMENTS_SHOWN, NO_TEXT, Row, Shown, shown_documents
from kpe_spark.report.source import Source
from kpe_spark.results import RESULT_SCHEMA
from kpe_spark.store.index import Store


@dataclass
class Survey:
    """A survey holds what the first pass keeps."""

    share: float  # of the documents, whose phrases name the contenders
    gold_ids: pa.Array
    keyphrases: int = 0
    without_keyphrases: int = 0
    warned: Problems = field(default_factory=Problems)
    sampled: int = 0
    sampled_phrases: list[pa.RecordBatch] = field(default_factory=list)
    predictions: dict[str, list[str]] = field(default_factory=dict)  # of the gold documents
    shown: list[tuple[float, Row]] = field(default_factory=list)

    def add(self, rows: pa.RecordBatch) -> None:
        lengths = pc.list_value_length(rows["keyphrases"]).to_numpy()
        self.keyphrases += int(lengths.sum())
        self.without_keyphrases += int(np.count_nonzero(lengths == 0))
        with_warnings = rows.select(["id", "warnings"]).filter(pc.greater(pc.list_value_length(rows["warnings"]), 0))
        for row in with_warnings.to_pylist():
            for warning in row["warnings"]:
                self.warned.add(row["id"], warning)

        lot = lots(rows["id"].to_pylist())
        self.sampled += int(np.count_nonzero(lot < self.share))
        self.sampled_phrases.append(phrases.flattened(rows["keyphrases"].filter(lot < self.share)))
        labelled = pc.is_in(rows["id"], self.gold_ids).to_numpy(zero_copy_only=False)
        for row in rows.filter(labelled).to_pylist():
            self.predictions[row["id"]] = [found["phrase"] for found in row["keyphrases"]]

        lot -= labelled  # those are shown first
        best = np.argsort(lot)[:DOCUMENTS_SHOWN]
        best = best[lot[best] < self.shown[-1][0]] if len(self.shown) == DOCUMENTS_SHOWN else best
        self.shown += zip(lot[best].tolist(), rows.take(best).to_pylist(), strict=True)
        self.shown = sorted(self.shown, key=lambda item: item[0])[:DOCUMENTS_SHOWN]


@dataclass(frozen=True)
class Contents:
    source: Source
    survey: Survey
    rejects: list[Group]
    last_read: dict[str, Any] | None  # of an index: the summary of the last attempt that read input
    failure: dict[str, Any] | None  # and that of the very last, if it failed
    leading: list[phrases.Counted]
    pairs: list[phrases.Counted]
    sample: list[Shown]
    scores: Scores | None


def gather(source: Source, documents: Inputs | None = None, labelled: Inputs | None = None) -> Contents:
    """With no `labelled` documents, any labels that the `documents` have serve."""
    given = labelled or documents
    gold = Gold.read(given, source.language, strict=labelled is not None) if given else None
    survey = Survey(phrases.SAMPLED_DOCUMENTS / max(source.documents, 1), pa.array(gold.labels if gold else [], "str"))
    for rows in source.rows(RESULT_SCHEMA.names, "reading results"):
        survey.add(rows)
    if labelled and not survey.predictions:
        raise InputError("No id is in both the results and the gold documents. Check --gold and --id-column.")
    scores = gold.scores(survey.predictions) if gold and survey.predictions else None
    counted = phrases.count(phrases.contenders(survey.sampled_phrases), source.rows(["keyphrases"], "counting phrases"))

    sample = shown_documents(
        sorted((row for _, row in survey.shown), key=lambda row: row["id"]), source, documents, gold
    )
    if lost := [shown.id for shown in sample if shown.note == NO_TEXT]:
        message = f"--documents lacks {len(lost):,} of the {len(sample):,} shown, such as {lost[0]!r}."
        warnings.warn(f"{message} Name the same INPUT and columns as the run had.", stacklevel=2)
    return Contents(source, survey, *_rejects(source), *counted, sample, scores)


def _rejects(source: Source) -> tuple[list[Group], dict[str, Any] | None, dict[str, Any] | None]:
    if not source.snapshot:
        return rejects_in(source.folder), None, None
    attempts = list(finished_attempts(Store(source.folder)))
    failure = attempts[0].summary if attempts and attempts[0].summary["status"] == "failed" else None
    for attempt in attempts:
        if attempt.summary["status"] != "failed" and attempt.summary["counts"]["read"]:
            return rejects_in(attempt.log), attempt.summary, failure
    return [], None, failure
