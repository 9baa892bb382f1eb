"""This module trains a ranker in one process: the first pass, and then the second on the first's shortlists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from kpe_spark.candidates.phrases import find_candidates
from kpe_spark.features.context import Context
from kpe_spark.features.document_keys import DocumentKeys
from kpe_spark.kernels.arrays import Array, batches
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.training import DocumentLearner, Fitted, gold_keys, require_both_classes
from kpe_spark.methods.ranker.features.familiarity import KeyphraseCounts, counted
from kpe_spark.methods.ranker.features.matrix import FIRST_FEATURES, SECOND_FEATURES
from kpe_spark.methods.ranker.features.second_pass.record import Choices, Record, entries, record_names
from kpe_spark.methods.ranker.features.second_pass.shortlist import Length
from kpe_spark.methods.ranker.fitting import Schedule, fit_layers
from kpe_spark.methods.ranker.method import Ranker
from kpe_spark.methods.ranker.model import STYLES, Network, RankerModel
from kpe_spark.tables.statistics import Statistics
from kpe_spark.tables.word_vectors import bundled_vectors
from kpe_spark.text.analysis import analyse
from kpe_spark.text.batch import BATCH_LENGTH
from kpe_spark.text.documents import Document
from kpe_spark.text.language import Language

OWN = "own"  # the record that training adds to
MAX_FIRST_EXAMPLES = 1_200_000  # the small network learns little from more


class Source(NamedTuple):
    """A source holds documents that were labelled in one way."""

    documents: Sequence[Document]
    weight: float = 1
    counted: bool = True  # whether their labels add to the keyphrase counts
    recorded: bool = True  # and to the model's own record


@dataclass(frozen=True)
class Plan:
    first: Schedule
    second: Schedule


# All chosen on training and dev data.
SHORTLISTS = {"phrases": Length(64, fewest=14, floor=0.08), "tags": Length(24)}
AFRESH = Plan(Schedule((12,), 4, 1000, decay=0.3), Schedule((64, 16), 10, 1000, decay=1.0, dropout=0.1))
ONWARD = Plan(Schedule((), 4, 300, rate=1e-3, decay=2), Schedule((), 6, 300, rate=1e-3, decay=4, dropout=0.1))


class Trained(NamedTuple):
    model: RankerModel
    label: Array  # of the first pass's examples


def untrained(style: str, counts: Lookup | None = None, **records: Record) -> RankerModel:
    records[OWN] = Record.empty()
    second = (*SECOND_FEATURES, *chain(*map(record_names, records)))
    counts = counts or Lookup.empty()
    return RankerModel(
        style, Network(FIRST_FEATURES), SHORTLISTS[style], Network(second), counts, records, bundled_vectors()
    )


def train_ranker(
    sources: Sequence[Source], start: RankerModel, statistics: Statistics, language: Language, plan: Plan
) -> Trained:
    """The result depends on the order of the documents, as any descent does."""
    material = _Material.of(sources, statistics, language)
    labels = (keys for keys, is_counted in zip(material.gold, material.counted, strict=True) if is_counted)
    model = replace(start, keyphrase_counts=counted(start.keyphrase_counts, labels))

    features, label, document = _first_examples(material, model)
    require_both_classes(label)
    layers = fit_layers(features, label, plan.first, start.first.layers, material.weight[document])
    model = replace(model, first=replace(model.first, layers=layers))
    del features

    features, choices = _second_examples(material, model)
    recorded = material.recorded[choices.document]
    own = choices._replace(expected=choices.expected * recorded, chosen=choices.chosen * recorded)
    records = model.records | {OWN: model.records[OWN].plus(own)}
    for feature, column in zip(record_names(OWN), records[OWN].columns_less(own), strict=True):
        if feature in model.second.features:
            features[:, model.second.features.index(feature)] = column
    layers = fit_layers(features, choices.chosen, plan.second, start.second.layers, material.weight[choices.document])
    return Trained(replace(model, second=replace(model.second, layers=layers), records=records), label)


@dataclass(frozen=True)
class RankerLearner(DocumentLearner):
    start: RankerModel
    table_kinds = Ranker.table_kinds

    def fit(self, documents: Sequence[Document], statistics: Statistics, language: Language) -> Fitted:
        plan = ONWARD if self.start.first.layers else AFRESH
        model, label = train_ranker([Source(documents)], self.start, statistics, language, plan)
        return Fitted(Ranker(model), label)

    def bundled(self) -> dict[str, Method]:
        return {style: Ranker(style) for style in STYLES}


@dataclass(frozen=True)
class _Material:
    """This mixes the documents of all sources, so that those at the front are a fair sample."""

    documents: list[Document]
    gold: list[set[str]]
    weight: Array
    counted: Array
    recorded: Array
    statistics: Statistics
    language: Language

    @classmethod
    def of(cls, sources: Sequence[Source], statistics: Statistics, language: Language) -> "_Material":
        pairs = [(document, source[1:]) for source in sources for document in source.documents]
        pairs = [pairs[index] for index in np.random.default_rng(0).permutation(len(pairs))]
        documents = [document for document, _ in pairs]
        gold = gold_keys([row.keyphrases or () for row in documents], [row.stemmed for row in documents], language)
        weight, is_counted, recorded = np.array([terms for _, terms in pairs], np.float32).reshape(-1, 3).T
        return cls(documents, gold, weight, is_counted > 0, recorded > 0, statistics, language)

    def contexts(self, counts: Lookup) -> Iterator[tuple[Context, KeyphraseCounts, Array, Array]]:
        """Yields each batch, the counts less its documents' own, and each of its candidates' label and document."""
        for rows in batches((document.length + 2 for document in self.documents), BATCH_LENGTH):
            documents, gold = self.documents[rows], self.gold[rows]
            batch = analyse(
                [row.title or "" for row in documents], [row.text or "" for row in documents], self.language
            )
            candidates = find_candidates(batch)
            own = [keys if is_counted else set() for keys, is_counted in zip(gold, self.counted[rows], strict=True)]
            label = DocumentKeys.of(gold).has(candidates.key_hash, candidates.document)
            context = Context(batch, candidates, self.statistics)
            yield context, KeyphraseCounts(counts).less_own(own), label, candidates.document + rows.start


def _first_examples(material: _Material, model: RankerModel) -> tuple[Array, Array, Array]:
    features = np.empty((MAX_FIRST_EXAMPLES, len(model.first.features)), np.float32)  # only rows written take memory
    label, document = np.empty(MAX_FIRST_EXAMPLES, np.bool_), np.empty(MAX_FIRST_EXAMPLES, np.int64)
    end = 0
    for context, known, its_label, its_document in material.contexts(model.keyphrase_counts):
        size = min(len(its_label), MAX_FIRST_EXAMPLES - end)
        rows, end = slice(end, end + size), end + size
        features[rows] = model.first_features(context, known).matrix(model.first.features)[:size]
        label[rows], document[rows] = its_label[:size], its_document[:size]
        if end == MAX_FIRST_EXAMPLES:
            break
    return features[:end], label[:end], document[:end]


def _second_examples(material: _Material, model: RankerModel) -> tuple[Array, Choices]:
    """The columns of the model's own record are left for the caller: they need the choices of all documents."""
    features = np.empty((len(material.documents) * model.shortlist.most, len(model.second.features)), np.float32)
    parts, end = [], 0
    model = replace(
        model, shortlist=Length(model.shortlist.most)
    )  # those below the floor teach much, above all on news
    for context, known, label, document in material.contexts(model.keyphrase_counts):
        _, shortlist, shortlisted = model.first_pass(context, known)
        chosen = shortlist.chosen
        features[end : end + len(chosen)] = shortlisted.matrix(model.second.features)
        parts.append(Choices(entries(shortlist), document[chosen], shortlist.probability, label[chosen]))
        end += len(chosen)
    return features[:end], Choices(*(np.concatenate(field, axis=-1) for field in zip(*parts, strict=True)))
