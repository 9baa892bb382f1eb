"""`ranker`: a learned probability that a candidate is a keyphrase."""

from dataclasses import dataclass

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.features.context import Context
from kpe_spark.features.familiarity import KeyphraseCounts
from kpe_spark.features.matrix import feature_matrix
from kpe_spark.methods.model import Model, bundled_model
from kpe_spark.methods.network import probabilities


@dataclass(frozen=True)
class Ranker:
    own_model: Model | None = None

    @property
    def model(self) -> Model:
        return self.own_model or bundled_model()

    def score(self, context: Context) -> Array:
        model = self.model
        features = feature_matrix(context, KeyphraseCounts(model.keyphrase_counts), model.features)
        return probabilities(model.layers, features)

    def cut(self, ranked_scores: Array) -> int:
        """As many phrases as give the best F1 to be expected."""
        expected_hits = np.cumsum(ranked_scores)
        return int(np.argmax(expected_hits / (np.arange(1, len(ranked_scores) + 1) + expected_hits[-1]))) + 1
