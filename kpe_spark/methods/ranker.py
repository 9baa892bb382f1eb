"""`ranker`: a learned probability that a candidate is a keyphrase."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.candidates.phrases import Candidates, find_candidates
from kpe_spark.features.context import Context
from kpe_spark.features.familiarity import DocumentKeys, KeyphraseCounts
from kpe_spark.features.matrix import feature_matrix, feature_names
from kpe_spark.methods.model_files import StoredModel, UnknownToThisRelease, bundled_model
from kpe_spark.methods.network import fit_layers, fit_together, probabilities
from kpe_spark.methods.selection import best_expected_f1
from kpe_spark.methods.training import Labelled
from kpe_spark.tables.lookup import Lookup
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.batch import Batch


@dataclass(frozen=True)
class RankerModel:
    features: tuple[str, ...]
    layers: tuple[Array, ...]
    keyphrase_counts: Lookup

    @classmethod
    def of(cls, stored: StoredModel) -> "RankerModel":
        features, arrays = tuple(stored.settings["features"]), stored.arrays
        if unknown := sorted(set(features) - set(feature_names())):
            raise UnknownToThisRelease(f"the feature {unknown[0]}")
        layers = tuple(np.ascontiguousarray(arrays[f"layer_{index}"]) for index in range(len(arrays) - 1))
        if not fit_together(layers, len(features)):
            raise ValueError("its layers do not fit its features")
        return cls(features, layers, Lookup.unpack(arrays["keyphrase_counts"]))

    def stored(self) -> StoredModel:
        layers = {f"layer_{index}": layer for index, layer in enumerate(self.layers)}
        arrays = {"keyphrase_counts": self.keyphrase_counts.packed(), **layers}
        return StoredModel({"method": "ranker", "features": list(self.features)}, arrays)


@cache
def _bundled() -> RankerModel:
    return RankerModel.of(bundled_model("ranker"))


@dataclass(frozen=True)
class Ranker:
    own_model: RankerModel | None = None
    table_kinds = ("idf", "titles")

    @property
    def model(self) -> RankerModel:
        return self.own_model or _bundled()

    def stored(self) -> StoredModel:
        return self.model.stored()

    def candidates(self, batch: Batch, stop_keys: frozenset[str]) -> Candidates:
        return find_candidates(batch, stop_keys)

    def score(self, context: Context) -> Array:
        model = self.model
        features = feature_matrix(context, KeyphraseCounts(model.keyphrase_counts), model.features)
        return probabilities(model.layers, features)

    def cut(self, ranked_scores: Array) -> int:
        return best_expected_f1(ranked_scores)


@dataclass(frozen=True)
class RankerLearner:
    keyphrase_counts: Lookup

    def describe(self, batch: Batch, gold: list[set[str]], statistics: Statistics) -> Labelled:
        candidates = find_candidates(batch)
        known = KeyphraseCounts(self.keyphrase_counts).less_own(gold)
        features = feature_matrix(Context(batch, candidates, statistics), known, feature_names())
        return Labelled(candidates, features, DocumentKeys.of(gold).has(candidates.key_hash, candidates.document))

    def fit(self, features: Array, label: Array) -> Ranker:
        return Ranker(RankerModel(feature_names(), fit_layers(features, label), self.keyphrase_counts))
