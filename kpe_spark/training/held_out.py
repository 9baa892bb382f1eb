"""This module trains on a user's documents, and scores some that were held out beside the bundled models."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from kpe_spark.errors import InputError
from kpe_spark.languages import language_of
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.training import DocumentLearner, Fitted
from kpe_spark.pipeline import Pipeline
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.documents import Document
from kpe_spark.text.language import Language
from kpe_spark.training.evaluation import evaluate

FEWEST_DOCUMENTS = 25  # below this a held-out score says nothing
CUTS = (5, 10, 15)
_HELD_OUT_SHARE = 0.2


def train_and_compare(
    documents: Sequence[Document], learner: DocumentLearner, statistics: Statistics, language: Language
) -> tuple[Fitted, dict[str, Any] | None]:
    """`documents` are in a random order. The model returned has learned from all of them."""

    def train(some: Sequence[Document]) -> Fitted:
        return learner.fit(some, statistics, language)

    final = train(documents)
    texts = list(dict.fromkeys((row.title, row.text) for row in documents))
    if len(texts) < FEWEST_DOCUMENTS:
        return final, None
    hidden = set(texts[: round(len(texts) * _HELD_OUT_SHARE)])  # copies of a text fall on one side
    held_out = [row for row in documents if (row.title, row.text) in hidden]
    try:
        trial = train([row for row in documents if (row.title, row.text) not in hidden])
    except InputError:  # all that can be learned from was held out
        return final, None
    scores = {"trained": _f1(trial.method, held_out, statistics, language)}
    current = language_of(language.code)  # a user's model may keep an earlier tagger, but the bundled ones never do
    scores |= {name: _f1(method, held_out, statistics, current) for name, method in learner.bundled().items()}
    return final, {"documents": len(held_out), "f1": scores}


def _f1(method: Method, documents: Sequence[Document], statistics: Statistics, language: Language) -> dict[str, float]:
    table = pa.table({name: [getattr(row, name) for row in documents] for name in ("id", "title", "text")})
    found = Pipeline(language, method, max(CUTS), statistics).extract(table)["keyphrases"].to_pylist()
    phrases = [[keyphrase["phrase"] for keyphrase in own] for own in found]
    result = evaluate({str(row.id): own for row, own in zip(documents, phrases, strict=True)}, documents, language)
    return {str(cut): round(result.f1(cut), 2) for cut in CUTS}
