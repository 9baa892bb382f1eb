"""`hulth` classifies n-grams by three counts and their pattern of tags."""

from dataclasses import dataclass

import numpy as np

from kpe_spark.candidates.noun_groups import grouped_by_key
from kpe_spark.candidates.phrases import Candidates
from kpe_spark.candidates.spans import find_spans
from kpe_spark.features.context import Context
from kpe_spark.features.document_keys import DocumentKeys
from kpe_spark.features.scale import Scale, sequence_category
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.classifiers import MAXENT, LogOdds, fit_classifier
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.model_files import StoredModel
from kpe_spark.methods.common.selection import best_expected_f1
from kpe_spark.methods.common.training import CandidateLearner, Labelled
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.batch import Batch
from kpe_spark.text.words import PREPOSITION

MAX_WORDS = 3
FEATURES = {"count": Scale.RISING, "df": Scale.FALLING, "first_position": Scale.FALLING, "tags": Scale.CATEGORY}


@dataclass(frozen=True)
class Hulth(Method):
    log_odds: LogOdds
    table_kinds = ("idf",)

    @classmethod
    def of(cls, stored: StoredModel) -> "Hulth":
        return cls(LogOdds.of(stored.arrays, list(FEATURES.values())))

    def stored(self) -> StoredModel:
        return StoredModel({"method": "hulth", "features": list(FEATURES)}, self.log_odds.arrays())

    def candidates(self, batch: Batch, stop_keys: frozenset[str]) -> Candidates:
        return _ngrams(batch, stop_keys)

    def score(self, context: Context) -> Array:
        return 1 / (1 + np.exp(-self.log_odds(features(context))))

    def cut(self, ranked_scores: Array) -> int:
        return best_expected_f1(ranked_scores)


class HulthLearner(CandidateLearner):
    table_kinds = Hulth.table_kinds

    def describe(self, batch: Batch, gold: list[set[str]], statistics: Statistics) -> Labelled:
        candidates = _ngrams(batch, frozenset())
        label = DocumentKeys.of(gold).has(candidates.key_hash, candidates.document)
        return Labelled(candidates, features(Context(batch, candidates, statistics)), label)

    def fit(self, features: Array, label: Array) -> Hulth:
        return Hulth(fit_classifier(MAXENT, features.T, label, list(FEATURES.values())))


def _ngrams(batch: Batch, stop_keys: frozenset[str]) -> Candidates:
    """Returns the spans of up to three words that have no stop word at either end."""
    spans = find_spans(batch, PREPOSITION, MAX_WORDS)
    return grouped_by_key(batch, spans.first, spans.length, stop_keys)


def features(context: Context) -> Array:
    batch, ngrams = context.batch, context.candidates
    position = (ngrams.first - batch.token_offsets[ngrams.document]) / context.document_length
    df = context.scaled_df("idf", ngrams.key_hash, ngrams.length)
    tags = sequence_category(batch.tag, ngrams.first, ngrams.length)
    return np.vstack([ngrams.count, df, position, tags], dtype=np.float32)
