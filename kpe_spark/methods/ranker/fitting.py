"""This module fits the layers of a network, afresh or onward from others."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from threadpoolctl import threadpool_limits

from kpe_spark.kernels.arrays import Array

_BATCH_SIZE = 256
_STEPS_IN_ROUND = 32  # dropout is drawn, and weights decay, once in a round
_LEAST_SPREAD = 0.1  # a feature that hardly varies here must not be blown up where it does


@dataclass(frozen=True)
class Schedule:
    hidden_units: tuple[int, ...]
    epochs: float
    fewest_steps: int
    rate: float = 2e-3
    decay: float = 0.2  # toward zero, or toward the layers started from, as a multiple of the rate
    dropout: float = 0.0  # the share of inputs put at their mean
    members: int = 1  # networks fitted apart, whose log odds are averaged


def fit_layers(
    features: Array, label: Array, schedule: Schedule, start: Sequence[Array] = (), weight: Array | None = None
) -> tuple[Array, ...]:
    """`features` has a row for each example, and is standardised in place. All layers take raw features."""
    mean = features.mean(axis=0, dtype=np.float64)
    features -= mean.astype(np.float32)
    spread = np.sqrt(np.einsum("ij,ij->j", features, features, dtype=np.float64) / len(features))
    scale = 1 / np.maximum(spread, _LEAST_SPREAD)
    features *= scale.astype(np.float32)

    start = _reexpressed(start, -mean * scale, 1 / scale) if start else ()
    members = [
        _descend(features, label, weight, schedule, start, spread < 1e-6, seed) for seed in range(schedule.members)
    ]
    return _reexpressed(side_by_side(members), mean, scale)


def side_by_side(members: Sequence[Sequence[Array]]) -> list[Array]:
    """Returns one network whose log odds are the mean of those of several, each with hidden layers."""
    from scipy.linalg import block_diag  # also off the path of extraction

    first, *inner, last = zip(*members, strict=True)
    layers = [np.vstack(first)]
    for parts in inner:
        weights, bias = block_diag(*(part[:, :-1] for part in parts)), np.concatenate([part[:, -1] for part in parts])
        layers.append(np.column_stack([weights, bias]))
    output = np.hstack([*(part[:, :-1] for part in last), np.sum([part[:, -1:] for part in last], axis=0)])
    return [*layers, output / len(members)]


def _descend(
    features: Array,
    label: Array,
    weight: Array | None,
    schedule: Schedule,
    start: Sequence[Array],
    constant: Array,
    seed: int,
) -> list[Array]:
    """These layers, and those of `start`, take standardised features."""
    # Imported here because it takes seconds, and extraction never needs it.
    from sklearn.neural_network import MLPClassifier

    random = np.random.default_rng(seed)
    batch_size = min(_BATCH_SIZE, len(label))
    hidden_units = tuple(map(len, start[:-1])) or schedule.hidden_units
    network = MLPClassifier(hidden_units, alpha=0, batch_size=batch_size, learning_rate_init=schedule.rate)
    network.set_params(shuffle=False, random_state=seed)
    network.partial_fit(features[:batch_size], label[:batch_size], classes=[False, True])  # makes its arrays
    parameters = [*network.coefs_, *network.intercepts_]
    if start:
        anchors = _parameters(start)
        for parameter, anchor in zip(parameters, anchors, strict=True):
            parameter[...] = anchor
    else:
        network.coefs_[0][constant] = 0  # a feature that never varies gets no weight
        network.intercepts_[-1][...] = np.log((label.sum() + 1) / (len(label) - label.sum() + 1))
        anchors = [np.zeros_like(weights) for weights in network.coefs_]

    steps = max(schedule.epochs * len(label) / batch_size, schedule.fewest_steps)
    rounds, size = int(np.ceil(steps / _STEPS_IN_ROUND)), _STEPS_IN_ROUND * batch_size
    order = np.concatenate([random.permutation(len(label)) for _ in range(rounds * size // len(label) + 1)])
    kept = np.float32(np.exp(-schedule.decay * schedule.rate * _STEPS_IN_ROUND))
    totals = [np.zeros(parameter.shape) for parameter in parameters]
    with threadpool_limits(1):  # the same model on any number of cores
        for index, (begin, end) in enumerate(pairwise(range(0, (rounds + 1) * size, size))):
            rows = order[begin:end]
            inputs = features[rows]
            if schedule.dropout:
                inputs *= random.integers(256, size=inputs.shape, dtype=np.uint8) >= 256 * schedule.dropout
                inputs /= 1 - schedule.dropout
            network.partial_fit(inputs, label[rows], None if weight is None else weight[rows])
            for parameter, anchor in zip(parameters, anchors, strict=False):
                parameter[...] = anchor + kept * (parameter - anchor)
            if index >= rounds // 2:  # the mean of the later rounds does what a falling rate would
                for total, parameter in zip(totals, parameters, strict=True):
                    total += parameter
    means = [total / (rounds - rounds // 2) for total in totals]
    return [np.vstack(layer).T for layer in zip(means[: len(means) // 2], means[len(means) // 2 :], strict=True)]


def _parameters(layers: Sequence[Array]) -> list[Array]:
    """Returns the layers' parameters in scikit-learn's order and shapes."""
    return [*(layer[:, :-1].T for layer in layers), *(layer[:, -1] for layer in layers)]


def _reexpressed(layers: Sequence[Array], shift: Array, scale: Array) -> tuple[Array, ...]:
    """Returns layers that do to x what these do to (x - shift) * scale."""
    weights = layers[0][:, :-1] * scale
    first = np.column_stack([weights, layers[0][:, -1] - weights @ shift])
    return tuple(np.ascontiguousarray(layer, np.float32) for layer in (first, *layers[1:]))
