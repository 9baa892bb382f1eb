"""A small feed-forward network, scored so that no candidate's result depends on the others."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.compiled import kernel

_BLOCK = 256  # candidates scored together; their activations fit the processor's first caches


def probabilities(layers: Sequence[Array], features: Array) -> Array:
    """`features` has a row for each input. A layer has a row for each unit: its weights, then its bias."""
    sizes = np.array([len(features), *map(len, layers)])
    parameters = np.concatenate([layer.ravel() for layer in layers])
    scores = np.empty(features.shape[1], np.float64)
    _forward(features, parameters, sizes, np.zeros((2, sizes.max(), _BLOCK), np.float32), scores)
    return scores


def fit_together(layers: Sequence[Array], inputs: int) -> bool:
    """Whether the shapes make a network with one output. The kernel checks no bounds."""
    if not layers or any(layer.ndim != 2 or layer.dtype != np.float32 for layer in layers):
        return False
    sizes = [inputs, *map(len, layers)]
    return sizes[-1] == 1 and all(a.shape == (n, m + 1) for a, (m, n) in zip(layers, pairwise(sizes), strict=True))


@kernel
def _forward(features: Array, parameters: Array, sizes: Array, activations: Array, scores: Array) -> None:
    # Not BLAS, whose order of additions varies with the shape. Vectors here run across candidates instead.
    for start in range(0, len(scores), _BLOCK):
        count = min(_BLOCK, len(scores) - start)
        for feature in range(sizes[0]):
            source, target = features[feature, start : start + count], activations[0, feature]
            for index in range(count):
                target[index] = source[index]
        at = 0
        for layer in range(len(sizes) - 1):
            inputs, outputs = activations[layer % 2], activations[1 - layer % 2]
            for unit in range(sizes[layer + 1]):
                _weighted_sum(parameters[at : at + sizes[layer] + 1], inputs, outputs[unit], count)
                at += sizes[layer] + 1
                if layer < len(sizes) - 2:
                    output = outputs[unit]
                    for index in range(count):
                        output[index] = max(output[index], np.float32(0))
        for index in range(count):
            scores[start + index] = 1 / (1 + np.exp(-np.float64(activations[1 - len(sizes) % 2, 0, index])))


@kernel
def _weighted_sum(weights: Array, inputs: Array, total: Array, count: int) -> None:
    size = len(weights) - 1
    for index in range(count):
        total[index] = weights[size]
    for row in range(0, size - 3, 4):  # four inputs for each pass over `total`
        a, b, c, d = weights[row], weights[row + 1], weights[row + 2], weights[row + 3]
        for index in range(count):
            pair = a * inputs[row, index] + b * inputs[row + 1, index]
            total[index] += pair + (c * inputs[row + 2, index] + d * inputs[row + 3, index])
    for row in range(size - size % 4, size):
        a = weights[row]
        for index in range(count):
            total[index] += a * inputs[row, index]
