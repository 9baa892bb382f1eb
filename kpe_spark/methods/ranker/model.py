"""The model is two networks. A small one scores every candidate, and a larger one rescores each document's best."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, count, takewhile
from typing import Any

import numpy as np

from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.methods.common.model_files import StoredModel, UnknownToThisRelease, bundled_model
from kpe_spark.methods.ranker.features.familiarity import KeyphraseCounts
from kpe_spark.methods.ranker.features.matrix import (
    FIRST_FEATURES,
    SECOND_FEATURES,
    Features,
    first_features,
    second_features,
)
from kpe_spark.methods.ranker.features.second_pass.record import Record, record_names
from kpe_spark.methods.ranker.features.second_pass.rivals import MOST_RIVALS
from kpe_spark.methods.ranker.features.second_pass.shortlist import Length, Shortlist
from kpe_spark.methods.ranker.network import Scorer, fit_together
from kpe_spark.tables.word_vectors import WordVectors, bundled_vectors

STYLES = {"phrases": "specific phrases, as readers choose", "tags": "short, shared tags, as authors choose"}
DEFAULT_STYLE, *_ = STYLES


@dataclass(frozen=True)
class Network:
    features: tuple[str, ...]
    layers: tuple[Array, ...] = ()  # none before it is trained

    @classmethod
    def of(cls, stored: StoredModel, name: str, known: Iterable[str]) -> "Network":
        features = tuple(stored.settings[f"{name}_features"])
        if unknown := sorted(set(features) - set(known)):
            raise UnknownToThisRelease(f"the feature {unknown[0]}")
        names = takewhile(stored.arrays.__contains__, (f"{name}_layer_{index}" for index in count()))
        layers = tuple(np.ascontiguousarray(stored.arrays[layer]) for layer in names)
        if not fit_together(layers, len(features)):
            raise ValueError("its layers do not fit its features")
        return cls(features, layers)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer.of(self.layers)

    def probabilities(self, features: Features) -> Array:
        return self._scorer.probabilities(features, self.features)


@dataclass(frozen=True)
class RankerModel:
    style: str
    first: Network
    shortlist: Length  # of the candidates that the second pass scores
    second: Network
    keyphrase_counts: Lookup
    records: dict[str, Record]
    vectors: WordVectors

    @classmethod
    def of(cls, stored: StoredModel) -> "RankerModel":
        settings, arrays = stored
        records = {name: Record.unpack(arrays[f"{name}_record"]) for name in settings["records"]}
        floor = settings.get("shortlist_floor", Length.floor)
        length = Length(int(settings["shortlist"]), int(settings.get("shortest_shortlist", 0)), float(floor))
        if not 1 <= length.most <= MOST_RIVALS:
            raise ValueError(f"its shortlist has {length.most} places")
        first = Network.of(stored, "first", FIRST_FEATURES)
        second = Network.of(stored, "second", chain(SECOND_FEATURES, *map(record_names, records)))
        counts, vectors = Lookup.unpack(arrays["keyphrase_counts"]), WordVectors.from_arrays(arrays)
        return cls(settings["style"], first, length, second, counts, records, vectors)

    def stored(self) -> StoredModel:
        """Returns the model with its word vectors, so that a later release may bundle others."""
        settings: dict[str, Any] = {"method": "ranker", "style": self.style, "records": list(self.records)}
        settings |= {"shortlist": self.shortlist.most, "shortest_shortlist": self.shortlist.fewest}
        settings["shortlist_floor"] = self.shortlist.floor
        arrays = {"keyphrase_counts": self.keyphrase_counts.packed(), **self.vectors.arrays()}
        arrays |= {f"{name}_record": record.packed() for name, record in self.records.items()}
        for name, network in (("first", self.first), ("second", self.second)):
            settings[f"{name}_features"] = list(network.features)
            arrays |= {f"{name}_layer_{index}": layer for index, layer in enumerate(network.layers)}
        return StoredModel(settings, arrays)

    def first_features(self, context: Context, known: KeyphraseCounts) -> Features:
        return first_features(context, known, self.vectors.of_words(context.batch.words.key_hash)[1])

    def first_pass(self, context: Context, known: KeyphraseCounts) -> tuple[Array, Shortlist, Features]:
        """Every candidate's probability, the shortlist, and its features."""
        vectors, has_vector = self.vectors.of_words(context.batch.words.key_hash)
        features = first_features(context, known, has_vector)
        scores = self.first.probabilities(features)
        shortlist = Shortlist.of(context, scores, self.shortlist)
        return scores, shortlist, second_features(features, shortlist, vectors, self.records)

    def score(self, context: Context) -> Array:
        scores, shortlist, features = self.first_pass(context, KeyphraseCounts(self.keyphrase_counts))
        scores[shortlist.chosen] = self.second.probabilities(features)
        return scores


@cache
def bundled_ranker(style: str) -> RankerModel:
    settings, arrays = bundled_model(f"ranker-{style}")
    return RankerModel.of(StoredModel(settings, arrays | bundled_vectors().arrays()))  # the styles share one file
