"""Two networks: a small one scores every candidate, and a larger one rescores each document's best."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain, count, takewhile

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.features.context import Columns, Context
from kpe_spark.features.familiarity import KeyphraseCounts
from kpe_spark.features.matrix import feature_matrix, feature_names, first_columns, second_columns
from kpe_spark.features.second_pass.record import Record, entries, record_names
from kpe_spark.features.second_pass.shortlist import Shortlist
from kpe_spark.lookup import Lookup
from kpe_spark.methods.model_files import StoredModel, UnknownToThisRelease, bundled_model
from kpe_spark.methods.ranker.network import fit_together, probabilities
from kpe_spark.tables.word_vectors import WordVectors, bundled_vectors

STYLES = ("phrases", "tags")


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


@dataclass(frozen=True)
class RankerModel:
    style: str
    first: Network
    shortlist: int  # how many of a document's candidates the second pass scores
    second: Network
    keyphrase_counts: Lookup
    records: dict[str, Record]
    vectors: WordVectors

    @classmethod
    def of(cls, stored: StoredModel) -> "RankerModel":
        settings, arrays = stored
        records = {name: Record.unpack(arrays[f"{name}_record"]) for name in settings["records"]}
        if int(settings["shortlist"]) < 1:
            raise ValueError("its shortlist is empty")
        first = Network.of(stored, "first", feature_names()[0])
        second = Network.of(stored, "second", chain(first.features, feature_names()[1], *map(record_names, records)))
        counts, vectors = Lookup.unpack(arrays["keyphrase_counts"]), WordVectors.from_arrays(arrays)
        return cls(settings["style"], first, int(settings["shortlist"]), second, counts, records, vectors)

    def stored(self) -> StoredModel:
        """With its word vectors, so that a later release may bundle others."""
        settings = {"method": "ranker", "style": self.style, "shortlist": self.shortlist, "records": list(self.records)}
        arrays = {"keyphrase_counts": self.keyphrase_counts.packed(), **self.vectors.arrays()}
        arrays |= {f"{name}_record": record.packed() for name, record in self.records.items()}
        for name, network in (("first", self.first), ("second", self.second)):
            settings[f"{name}_features"] = list(network.features)
            arrays |= {f"{name}_layer_{index}": layer for index, layer in enumerate(network.layers)}
        return StoredModel(settings, arrays)

    def first_features(self, context: Context, known: KeyphraseCounts) -> Array:
        return feature_matrix(first_columns(context, known), self.first.features, len(context.candidates))

    def first_pass(self, context: Context, known: KeyphraseCounts) -> tuple[Array, Shortlist, Columns]:
        """Every candidate's probability, the shortlist, and all of its features but those of the records."""
        features = self.first_features(context, known)
        scores = probabilities(self.first.layers, features)
        shortlist = Shortlist.of(context, scores, self.shortlist)
        kept = zip(self.first.features, features.take(shortlist.chosen, axis=1), strict=True)
        return scores, shortlist, chain(kept, second_columns(shortlist, self.vectors))

    def score(self, context: Context) -> Array:
        scores, shortlist, columns = self.first_pass(context, KeyphraseCounts(self.keyphrase_counts))
        keys = entries(shortlist)
        recorded = (record.columns(name, keys) for name, record in self.records.items())
        features = feature_matrix(chain(columns, *recorded), self.second.features, len(shortlist.chosen))
        scores[shortlist.chosen] = probabilities(self.second.layers, features)
        return scores


@cache
def bundled_ranker(style: str) -> RankerModel:
    settings, arrays = bundled_model(f"ranker-{style}")
    return RankerModel.of(StoredModel(settings, arrays | bundled_vectors().arrays()))  # the styles share one file
