"""Labelled documents to examples, and examples to a ranker's layers."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.candidates.phrases import find_candidates
from kpe_spark.features.context import Context
from kpe_spark.features.familiarity import DocumentKeys, KeyphraseCounts
from kpe_spark.features.matrix import feature_matrix, feature_names
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.batch import analyse, phrase_keys
from kpe_spark.text.strings import Strings

HIDDEN_UNITS = (48, 16)
_EPOCHS, _FEWEST_STEPS, _BATCH_SIZE = 8, 1500, 512
_LEARNING_RATES = (2e-3, 2e-3, 5e-4, 1e-4)  # each for an equal share of the epochs
_L2_PENALTY = 0.02


class Examples(NamedTuple):
    features: Array  # a row for each example
    label: Array
    draw: Array  # a pseudo-random number that depends on the example alone: it samples and orders them


def gold_keys(labels: Sequence[Sequence[Sequence[str]]], stemmed: Sequence[bool]) -> list[set[str]]:
    """For each document, the keys of every accepted form of its keyphrases."""
    forms = [[form for phrase in phrases for form in phrase] for phrases in labels]
    keys = {}
    for flag in set(stemmed):
        alike = [form for found, its_flag in zip(forms, stemmed, strict=True) if its_flag == flag for form in found]
        keys[flag] = dict(zip(alike, phrase_keys(alike, flag), strict=True))
    return [{keys[flag][form] for form in found} for found, flag in zip(forms, stemmed, strict=True)]


def make_examples(
    titles: Sequence[str], texts: Sequence[str], gold: list[set[str]], statistics: Statistics, known: KeyphraseCounts
) -> Examples:
    batch = analyse(titles, texts)
    candidates = find_candidates(batch, np.empty(0, np.uint64))
    features = feature_matrix(Context(batch, candidates, statistics), known.less_own(gold), feature_names())

    label = DocumentKeys.of(gold).has(candidates.key_hash, candidates.document)
    draw = candidates.key_hash ^ (Strings.of(texts).hashes() + Strings.of(titles).hashes())[candidates.document]
    return Examples(np.ascontiguousarray(features.T), label, draw.view(np.int64))


def fit_layers(features: Array, label: Array, seed: int = 0) -> tuple[Array, ...]:
    """Fit the network. `features` is standardised in place; the layers returned take raw features."""
    # Imported here because it takes seconds, and extraction never needs it.
    from sklearn.neural_network import MLPClassifier

    mean = features.mean(axis=0, dtype=np.float64)
    features -= mean.astype(np.float32)
    spread = np.sqrt(np.einsum("ij,ij->j", features, features, dtype=np.float64) / len(features))
    # A feature that hardly varies here must not be blown up where it does, and one that never varies gets no weight.
    scale = (spread > 1e-6) / np.maximum(spread, 0.1)
    features *= scale.astype(np.float32)

    batch_size = min(_BATCH_SIZE, len(label))
    epochs = max(_EPOCHS, min(_FEWEST_STEPS * batch_size // len(label), 200))
    network = MLPClassifier(HIDDEN_UNITS, alpha=_L2_PENALTY, batch_size=batch_size, random_state=seed)
    network.set_params(max_iter=epochs // len(_LEARNING_RATES), warm_start=True, n_iter_no_change=epochs)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")  # the epochs are fixed
        for stage, rate in enumerate(_LEARNING_RATES):
            network.set_params(learning_rate_init=rate, random_state=seed + stage).fit(features, label)

    weights, biases = list(network.coefs_), list(network.intercepts_)
    weights[0] = weights[0] * scale[:, None]
    biases[0] = biases[0] - mean @ weights[0]
    return tuple(np.ascontiguousarray(np.vstack(layer).T, np.float32) for layer in zip(weights, biases, strict=True))
