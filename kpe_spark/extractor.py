"""`Extractor` finds keyphrases in this process, with no Spark. The map stage calls the same code."""

import os
from collections.abc import Iterable
from typing import Any, Literal

import pyarrow as pa

from kpe_spark.errors import InputError
from kpe_spark.languages import default_language
from kpe_spark.pipeline import Choices, Pipeline
from kpe_spark.results import Keyphrase
from kpe_spark.store.locations import PathLike
from kpe_spark.text.analysis import phrase_keys


class Extractor:
    """Finds the keyphrases of documents.

    Args:
        method: As `--method`. By default that of `model`, or else "ranker".
        top_k: The most phrases to return for a document, or "auto" for the method's own cut.
        style: The ranker's bundled model: "phrases", as readers choose (the default), or "tags", as authors do.
        min_score: Leave out phrases that score less.
        tables: Folders from the build commands. The bundled table serves for a kind not given.
        model: A folder from `train`, in place of the bundled model.
        stop_words: Words that no phrase may hold.
        stop_phrases: Phrases never to return, in any variant.
        vocabulary: A list, CSV or SKOS file, or a list of labels. Only its terms are returned.
        vocabulary_encoding: The encoding of that file.
        settings: The method's own, named as its flags: `rules=[1, 2, 5]`, `relatedness="pmi_c"`, `cluster_share=0.5`.
    """

    def __init__(
        self,
        method: str | None = None,
        top_k: int | Literal["auto"] = 10,
        *,
        style: str | None = None,
        min_score: float | None = None,
        tables: PathLike | Iterable[PathLike] | None = None,
        model: PathLike | None = None,
        stop_words: Iterable[str] | None = None,
        stop_phrases: Iterable[str] | None = None,
        vocabulary: PathLike | Iterable[str] | None = None,
        vocabulary_encoding: str = "utf-8",
        **settings: Any,
    ) -> None:
        choices = Choices(
            method=method,
            top_k=top_k,
            style=style,
            min_score=min_score,
            tables=_as_list(tables),
            model=model,
            stop_words=_as_list(stop_words),
            stop_phrases=_as_list(stop_phrases),
            vocabulary=vocabulary,
            vocabulary_encoding=vocabulary_encoding,
            method_settings=settings,
        )
        self._pipeline = Pipeline.load(choices)

    def extract(self, text: str, title: str | None = None) -> list[Keyphrase]:
        """Returns the keyphrases of one document, best first."""
        if not isinstance(text, str) or not isinstance(title, str | None):
            raise InputError(f"text and title must be strings, not {type(text).__name__} and {type(title).__name__}.")
        keyphrases, _ = self._pipeline.run([title or ""], [text])
        return keyphrases[0]

    def extract_batch(self, table: pa.Table | pa.RecordBatch) -> pa.Table | pa.RecordBatch:
        """Returns a row of `id`, `keyphrases` and `warnings` for each row of `id`, `text` and optional `title`, in
        order.

        A Table gives a Table, and a RecordBatch a RecordBatch.
        """
        if not isinstance(table, pa.Table | pa.RecordBatch):
            raise InputError(f"extract_batch takes an Arrow Table or RecordBatch, not {type(table).__name__}.")
        rows = self._pipeline.extract(table)
        if isinstance(table, pa.Table):
            return rows
        return pa.RecordBatch.from_arrays([column.combine_chunks() for column in rows.columns], schema=rows.schema)


def phrase_key(phrase: str) -> str:
    """Returns the key that a phrase and its variants have in results."""
    if not isinstance(phrase, str):
        raise InputError(f"phrase_key takes a string, not {type(phrase).__name__}.")
    return phrase_keys([phrase], default_language())[0]


def _as_list(given: Any) -> list[Any]:
    """Returns a list in which one string is one item, and not its letters."""
    return [] if given is None else [given] if isinstance(given, str | os.PathLike) else list(given)
