"""The pipeline is the one path from documents to keyphrases: analysis, candidates, scores and selection."""

import math
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any
from warnings import warn

import numpy as np
import pyarrow as pa

from kpe_spark.errors import SettingsError
from kpe_spark.features.context import Context
from kpe_spark.formats.records import NULL_TEXT
from kpe_spark.kernels.arrays import Array
from kpe_spark.languages import default_language
from kpe_spark.languages.detection import seems_foreign
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.selection import select
from kpe_spark.methods.loading import MethodChoice, load_method
from kpe_spark.results import RESULT_SCHEMA, Results
from kpe_spark.store.locations import PathLike
from kpe_spark.tables.ngram_table import NgramTable
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.analysis import analyse, phrase_keys
from kpe_spark.text.arrow import string_column, text_batches
from kpe_spark.text.batch import Batch
from kpe_spark.text.language import Language
from kpe_spark.text.words import fold_all
from kpe_spark.vocabulary.matching import scored_terms
from kpe_spark.vocabulary.table import Vocabulary

SEEMS_FOREIGN = "the text does not seem to be {}"


@dataclass(frozen=True, kw_only=True)
class Choices(MethodChoice):
    """These are all the settings that shape a document's result, under the names of `Extractor`'s keywords."""

    top_k: int | str = 10
    min_score: float | None = None
    tables: Sequence[PathLike] = ()
    stop_words: Sequence[str] = ()
    stop_phrases: Sequence[str] = ()
    vocabulary: PathLike | Iterable[str] | None = None
    vocabulary_encoding: str = "utf-8"

    def __post_init__(self) -> None:
        top_k, min_score = self.top_k, self.min_score
        if top_k != "auto" and (not isinstance(top_k, Integral) or isinstance(top_k, bool) or int(top_k) < 1):
            raise SettingsError(f"top-k must be a whole number from 1 up, or 'auto', not {top_k!r}.")
        if min_score is not None and (not isinstance(min_score, Real) or not math.isfinite(min_score)):
            raise SettingsError(f"min-score must be a number, not {min_score!r}.")
        if wrong := [item for item in (*self.stop_words, *self.stop_phrases) if not isinstance(item, str)]:
            raise SettingsError(f"Stop words and phrases must be strings, not {wrong[0]!r}.")
        if several := [item for item in self.stop_words if re.search(r"\w[\s,]+[^\W\d]", item)]:
            message = f"The stop word {several[0]!r} is several words. List each on its own, or make it a stop phrase."
            warn(message, stacklevel=2)

    def recorded(self) -> dict[str, Any]:
        """Returns the settings that are no method's own, as a manifest records them."""
        return {
            "top_k": self.top_k,
            "min_score": None if self.min_score is None else float(self.min_score),
            "tables": list(map(str, self.tables)),
            "model": self.model and str(self.model),
            "stop_words": sorted(self.stop_words),
            "stop_phrases": sorted(self.stop_phrases),
            "vocabulary": os.fspath(self.vocabulary) if isinstance(self.vocabulary, str | os.PathLike) else None,
        }


@dataclass(frozen=True)
class Pipeline:
    """A pipeline has its settings, tables and model loaded.

    It only names bundled files, so they never travel to workers.
    """

    language: Language
    method: Method
    top_k: int | None
    statistics: Statistics = field(default_factory=Statistics)
    stop_words: frozenset[str] = frozenset()
    stop_keys: frozenset[str] = frozenset()
    settings: dict[str, Any] = field(default_factory=dict)  # as given, for the manifest
    min_score: float | None = None
    vocabulary: Vocabulary | None = None

    @classmethod
    def load(cls, choices: Choices) -> "Pipeline":
        statistics = Statistics.load(choices.tables, default_language())
        entry, method, language = load_method(choices, statistics, default_language())
        settings: dict[str, Any] = {"method": entry.name} | method.recorded_settings() | choices.recorded()
        min_score, terms = settings["min_score"], choices.vocabulary
        if entry.calibrated and not 0 <= (min_score or 0) <= 1:
            raise SettingsError(
                f"The {entry.name}'s scores are probabilities: min-score must be from 0 to 1, not {min_score}."
            )
        return cls(
            language=language,
            method=method,
            top_k=None if choices.top_k == "auto" else int(choices.top_k),
            statistics=statistics.read_by(entry.name, method.table_kinds),
            stop_words=fold_all(choices.stop_words, language),
            stop_keys=frozenset(phrase_keys(choices.stop_phrases, language)),
            settings=settings,
            min_score=min_score,
            vocabulary=None if terms is None else Vocabulary.load(terms, language, choices.vocabulary_encoding),
        )

    def with_idf(self, table: NgramTable) -> "Pipeline":
        """Returns the pipeline with a table that the job has counted itself, if the method reads one."""
        if "idf" not in self.method.table_kinds:
            return self
        return replace(self, statistics=Statistics((*self.statistics.own, table)))

    def fingerprints(self) -> dict[str, Any]:
        model = self.method.stored()
        return {
            "tokeniser": self.language.tokens.version,
            "tagger": self.language.tagger.fingerprint,
            "model": model and model.fingerprint,
            "tables": self.statistics.fingerprints(self.method.table_kinds, self.language),
        } | ({"vocabulary": self.vocabulary.fingerprint} if self.vocabulary else {})

    def scored(self, batch: Batch) -> tuple[Context, Array]:
        """Returns the method's candidates, and their scores."""
        context = Context(batch, self.method.candidates(batch, self.stop_keys), self.statistics)
        return context, self.method.score(context).astype(np.float64, copy=False)  # an empty bincount is of integers

    def on_offer(self, context: Context, scores: Array) -> tuple[Context, Array]:
        """Returns the phrases on offer, which are those same candidates or the vocabulary's terms."""
        if not self.vocabulary:
            return context, scores
        terms, scores = scored_terms(self.vocabulary, context.batch, context.candidates, scores, self.stop_keys)
        return replace(context, candidates=terms), scores

    def run(self, titles: Sequence[str], texts: Sequence[str]) -> tuple[Results, list[list[str]]]:
        """Returns each document's keyphrases and warnings."""
        context, scores = self.on_offer(*self.scored(analyse(titles, texts, self.language, self.stop_words)))
        keyphrases = Results.of(context, select(context, scores, self.method.cut, self.top_k, self.min_score))
        doubt = SEEMS_FOREIGN.format(self.language.name)
        warnings = [[doubt] if foreign else [] for foreign in seems_foreign(context.batch).tolist()]
        for document, warning in context.warnings:
            warnings[document].append(warning)
        return keyphrases, warnings

    def extract(self, documents: pa.Table | pa.RecordBatch) -> pa.Table:
        ids = string_column(documents, "id", numbers=True)
        no_text = string_column(documents, "text").is_null().to_pylist()
        results = []
        for rows, titles, texts in text_batches(documents):
            keyphrases, warnings = self.run(titles, texts)
            warnings = [[NULL_TEXT] if null else found for null, found in zip(no_text[rows], warnings, strict=True)]
            results.append(
                pa.record_batch([ids[rows].to_pylist(), keyphrases.as_arrow(), warnings], schema=RESULT_SCHEMA)
            )
        return pa.Table.from_batches(results, RESULT_SCHEMA)
