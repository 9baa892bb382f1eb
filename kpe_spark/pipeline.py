"""The one path from documents to keyphrases: analysis, candidates, scores, selection."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pyarrow as pa

from kpe_spark import bundled
from kpe_spark.arrays import Array
from kpe_spark.candidates.phrases import find_candidates
from kpe_spark.documents import string_column, text_batches
from kpe_spark.errors import SettingsError
from kpe_spark.features.context import Context
from kpe_spark.formats.records import NULL_TEXT
from kpe_spark.manifest import fingerprint
from kpe_spark.methods.model import load_model
from kpe_spark.methods.ranker import Ranker
from kpe_spark.methods.selection import Method, select
from kpe_spark.methods.tfidf import Tfidf
from kpe_spark.results import RESULT_SCHEMA, keyphrase_lists
from kpe_spark.storage import Location, PathLike
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.batch import analyse, phrase_keys
from kpe_spark.text.keys import hash_texts
from kpe_spark.text.language import seems_foreign
from kpe_spark.text.words import fold_all

METHODS = ("ranker", "tfidf")
NOT_ENGLISH = "the text does not seem to be English"


@dataclass(frozen=True)
class Pipeline:
    """Settings with their tables and model loaded. Bundled files are not held, so they are never sent to workers."""

    method: Method
    top_k: int | None
    statistics: Statistics
    stop_words: frozenset[str]
    stop_phrase_hashes: Array
    settings: dict[str, Any]  # as given, for the manifest

    @classmethod
    def load(
        cls,
        method: str,
        top_k: int | str,
        tables: Sequence[PathLike] = (),
        model: PathLike | None = None,
        stop_words: Sequence[str] = (),
        stop_phrases: Sequence[str] = (),
    ) -> "Pipeline":
        if method not in METHODS:
            raise SettingsError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
        if top_k != "auto" and (not isinstance(top_k, Integral) or isinstance(top_k, bool) or int(top_k) < 1):
            raise SettingsError(f"top-k must be a whole number from 1 up, or 'auto', not {top_k!r}.")
        if model is not None and method != "ranker":
            raise SettingsError(f"Method {method} takes no model.")
        own_model = None if model is None else load_model(Location.of(model))
        return cls(
            Ranker(own_model) if method == "ranker" else Tfidf(),
            None if top_k == "auto" else int(top_k),
            Statistics.load(tables),
            fold_all(stop_words),
            np.sort(hash_texts(phrase_keys(stop_phrases))),
            {"method": method, "top_k": top_k, "tables": list(map(str, tables)), "model": model and str(model)},
        )

    def fingerprints(self) -> dict[str, Any]:
        return {
            "tagger": fingerprint(bundled.read("tagger.npz")),
            "model": self.method.model.fingerprint if isinstance(self.method, Ranker) else None,
            "tables": self.statistics.fingerprints(),
        }

    def run(self, titles: Sequence[str], texts: Sequence[str]) -> tuple[pa.ListArray, list[list[str]]]:
        """Each document's keyphrases and warnings."""
        batch = analyse(titles, texts, self.stop_words)
        context = Context(batch, find_candidates(batch, self.stop_phrase_hashes), self.statistics)
        keyphrases = keyphrase_lists(context, select(context, self.method, self.top_k))
        return keyphrases, [[NOT_ENGLISH] if foreign else [] for foreign in seems_foreign(batch).tolist()]

    def extract(self, documents: pa.Table | pa.RecordBatch) -> pa.Table:
        ids = string_column(documents, "id", numbers=True)
        no_text = string_column(documents, "text").is_null().to_pylist()
        results = []
        for rows, titles, texts in text_batches(documents):
            keyphrases, warnings = self.run(titles, texts)
            warnings = [[NULL_TEXT] if null else found for null, found in zip(no_text[rows], warnings, strict=True)]
            results.append(pa.record_batch([ids[rows].to_pylist(), keyphrases, warnings], schema=RESULT_SCHEMA))
        return pa.Table.from_batches(results, RESULT_SCHEMA)
