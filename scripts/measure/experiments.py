"""This module runs many settings over one labelled set, and tells whether a difference between two is chance."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kpe_spark.features.context import Context
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.records import to_document
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.selection import select
from kpe_spark.methods.common.training import gold_keys
from kpe_spark.results import Results
from kpe_spark.tables.statistics import Statistics
from kpe_spark.tables.wikipedia import Pruning
from kpe_spark.text.analysis import analyse
from kpe_spark.training.evaluation import CUTS, gold_answers, measures, tally
from scripts.shared_data import ENGLISH, ROOT, data_path, labelled

_RESAMPLES = 2000


@dataclass(frozen=True)
class Outcome:
    """Figures are in percent. Unless said otherwise they are pooled over the documents, as in both papers."""

    tallies: Array  # by document and cut: the hits, the phrases returned and the gold phrases

    @classmethod
    def joined(cls, outcomes: list["Outcome"]) -> "Outcome":
        return cls(np.concatenate([outcome.tallies for outcome in outcomes]))

    def at(self, cut: int | str) -> Array:
        return self.tallies[:, list(CUTS).index(str(cut))]

    def scores(self, cut: int | str) -> Array:
        """Returns precision, recall and F1."""
        return 100 * measures(self.at(cut).sum(axis=0))

    def f1(self, cut: int | str) -> float:
        return float(self.scores(cut)[2])

    def gain_over(self, other: "Outcome", cut: int | str) -> "Gain":
        """Measures the gain by a paired bootstrap over the documents."""
        drawn = self._resamples()
        gains = 100 * (measures(drawn @ self.at(cut)) - measures(drawn @ other.at(cut)))[:, 2]
        return Gain(self.f1(cut) - other.f1(cut), *np.percentile(gains, [2.5, 97.5]))

    def by_document(self, cut: int | str) -> Array:
        return 100 * measures(self.at(cut))[:, 2]

    def mean_f1(self, cut: int | str) -> str:
        return f"{self.by_document(cut).mean():.1f}"

    def mean_f1_with_interval(self, cut: int | str) -> str:
        low, high = np.percentile(self._resamples() @ self.by_document(cut) / len(self.tallies), [2.5, 97.5])
        return f"{self.mean_f1(cut)} [{low:.1f}, {high:.1f}]"

    def _resamples(self) -> Array:
        """Returns how often each resample draws each document."""
        size = len(self.tallies)
        return np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES)


@dataclass(frozen=True)
class Gain:
    f1: float
    low: float  # of the 95% interval
    high: float

    def __str__(self) -> str:
        return f"{self.f1:+.1f} [{self.low:+.1f}, {self.high:+.1f}]"


class LabelledSet:
    def __init__(self, documents: list[dict[str, Any]], present_only: bool = False) -> None:
        self.documents = documents
        self.batch = analyse([row.get("title") or "" for row in documents], [row["text"] for row in documents], ENGLISH)
        self.gold = gold_keys([row["keyphrases"] for row in documents], [row["stemmed"] for row in documents], ENGLISH)
        read = (to_document("", row, Columns(content="labelled")) for row in documents)
        self.answers = [gold_answers(document, ENGLISH)[present_only] for document in read]

    @classmethod
    def named(cls, *names: str, present_only: bool = False) -> "LabelledSet":
        return cls([row for name in names for row in labelled(name)], present_only)

    def run(self, method: Method, statistics: Statistics, top_k: int | None) -> Outcome:
        return self.outcome([[found["phrase"] for found in row] for row in self.results(method, statistics, top_k)])

    def results(self, method: Method, statistics: Statistics, top_k: int | None) -> list[list[dict[str, Any]]]:
        context = Context(self.batch, method.candidates(self.batch, frozenset()), statistics)
        return Results.of(context, select(context, method.score(context), method.cut, top_k)).as_arrow().to_pylist()

    def outcome(self, phrases: list[list[str]]) -> Outcome:
        """Scores any tool's ranked phrases for each document."""
        return Outcome(np.array([tally(*pair, ENGLISH) for pair in zip(phrases, self.answers, strict=True)], float))


def wikipedia_tables(max_concepts: int = Pruning.max_concepts) -> Path:
    """Returns the tables of the shared articles.

    They are built in out/ on first use, so delete them there after a change to the job.
    """
    folder = ROOT / "out" / f"wikipedia-{max_concepts}"
    if not folder.exists():
        job = [sys.executable, ROOT / "jobs" / "build_wikipedia.py", data_path("wikipedia/articles")]
        subprocess.run([*map(str, job), f"-o{folder}", f"--max-concepts={max_concepts}"], stdout=sys.stderr, check=True)
    return folder
