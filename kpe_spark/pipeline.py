"""The one path from documents to keyphrases: analysis, candidates, scores, selection."""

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
from kpe_spark.methods.catalogue import load_method
from kpe_spark.methods.common.selection import Method, select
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


def _check_stop_lists(stop_words: Sequence[str], stop_phrases: Sequence[str]) -> None:
    if wrong := [item for item in (*stop_words, *stop_phrases) if not isinstance(item, str)]:
        raise SettingsError(f"Stop words and phrases must be strings, not {wrong[0]!r}.")
    if several := [item for item in stop_words if re.search(r"\w[\s,]+[^\W\d]", item)]:
        message = f"The stop word {several[0]!r} is several words. List each on its own, or make it a stop phrase."
        warn(message, stacklevel=2)


@dataclass(frozen=True)
class Pipeline:
    """Settings with their tables and model loaded. Bundled files are not held, so they are never sent to workers."""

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
    def load(
        cls,
        method: str | None,
        top_k: int | str,
        tables: Sequence[PathLike] = (),
        model: PathLike | None = None,
        stop_words: Sequence[str] = (),
        stop_phrases: Sequence[str] = (),
        style: str | None = None,
        min_score: float | None = None,
        vocabulary: PathLike | Iterable[str] | None = None,
        vocabulary_encoding: str = "utf-8",
        **method_settings: Any,
    ) -> "Pipeline":
        """A setting of None is one not given."""
        if top_k != "auto" and (not isinstance(top_k, Integral) or isinstance(top_k, bool) or int(top_k) < 1):
            raise SettingsError(f"top-k must be a whole number from 1 up, or 'auto', not {top_k!r}.")
        if min_score is not None and (not isinstance(min_score, Real) or not math.isfinite(min_score)):
            raise SettingsError(f"min-score must be a number, not {min_score!r}.")
        min_score = None if min_score is None else float(min_score)
        _check_stop_lists(stop_words, stop_phrases)
        language = default_language()
        statistics = Statistics.load(tables, language)
        loaded, settings = load_method(method, model, statistics, method_settings, style)
        if settings["method"] == "ranker" and not 0 <= (min_score or 0) <= 1:
            raise SettingsError(
                f"The ranker's scores are probabilities: min-score must be from 0 to 1, not {min_score}."
            )
        statistics = statistics.read_by(settings["method"], loaded.table_kinds)
        return cls(
            language,
            loaded,
            None if top_k == "auto" else int(top_k),
            statistics,
            fold_all(stop_words, language),
            frozenset(phrase_keys(stop_phrases, language)),
            settings
            | {"top_k": top_k, "min_score": min_score}
            | {"tables": list(map(str, tables)), "model": model and str(model)}
            | {"stop_words": sorted(stop_words), "stop_phrases": sorted(stop_phrases)}
            | {"vocabulary": os.fspath(vocabulary) if isinstance(vocabulary, str | os.PathLike) else None},
            min_score,
            None if vocabulary is None else Vocabulary.load(vocabulary, language, vocabulary_encoding),
        )

    def with_idf(self, table: NgramTable) -> "Pipeline":
        """With a table that the job has counted itself, if the method reads one."""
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
        """The method's candidates, and their scores."""
        context = Context(batch, self.method.candidates(batch, self.stop_keys), self.statistics)
        return context, self.method.score(context).astype(np.float64, copy=False)  # an empty bincount is of integers

    def on_offer(self, context: Context, scores: Array) -> tuple[Context, Array]:
        """What may be returned: those same candidates, or the vocabulary's terms."""
        if not self.vocabulary:
            return context, scores
        terms, scores = scored_terms(self.vocabulary, context.batch, context.candidates, scores, self.stop_keys)
        return replace(context, candidates=terms), scores

    def run(self, titles: Sequence[str], texts: Sequence[str]) -> tuple[Results, list[list[str]]]:
        """Each document's keyphrases and warnings."""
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
