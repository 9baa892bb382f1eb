"""Integrated gradients (Sundararajan, Taly and Yan 2017) tell what each feature adds to the ranker's log odds.

The gradient is summed along the line from an average candidate of the same document to the one explained. The shares
then add up to the difference between the two.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.ranker.features.second_pass.shortlist import LEAST
from kpe_spark.methods.ranker.model import RankerModel

Function = Callable[[Array], tuple[Array, Array]]  # for each row of inputs, the log odds and their gradient

FROM_THE_FIRST_PASS = ("first_pass_odds", "first_pass_probability")
_STEPS = 1000


def integrated_gradients(function: Function, baseline: Array, row: Array) -> tuple[float, Array]:
    """Returns the log odds at the baseline, and each input's share of the rest."""
    path = baseline + (np.arange(_STEPS)[:, None] + 0.5) / _STEPS * (row - baseline)
    return float(function(baseline[None])[0][0]), function(path)[1].mean(axis=0) * (row - baseline)


def network(layers: Sequence[Array], rows: Array) -> tuple[Array, Array]:
    active = []
    for layer in layers[:-1]:
        rows = np.maximum(rows @ layer[:, :-1].T + layer[:, -1], 0)
        active.append(rows > 0)
    gradient = np.tile(layers[-1][:, :-1], (len(rows), 1)).astype(np.float64)
    for layer, units in zip(layers[-2::-1], active[::-1], strict=True):
        gradient = (gradient * units) @ layer[:, :-1]
    return rows @ layers[-1][0, :-1] + layers[-1][0, -1], gradient


def both_passes(model: RankerModel) -> tuple[list[str], Function]:
    """Returns the two networks as one, and its inputs.

    What the first pass's score adds goes to the features that made it.
    """
    names = list(dict.fromkeys(model.first.features + model.second.features))
    names = [name for name in names if name not in FROM_THE_FIRST_PASS]
    first = [names.index(name) for name in model.first.features]
    second = [[*names, *FROM_THE_FIRST_PASS].index(name) for name in model.second.features]
    return names, partial(_chained, model, first, second)


def _chained(model: RankerModel, first: list[int], second: list[int], rows: Array) -> tuple[Array, Array]:
    unclipped, inner = network(model.first.layers, rows[:, first])
    limit = np.log((1 - LEAST) / LEAST)
    odds = np.clip(unclipped, -limit, limit)
    probability = 1 / (1 + np.exp(-odds))
    inputs = np.column_stack([rows, odds, probability])
    gradient = np.zeros(inputs.shape)
    log_odds, gradient[:, second] = network(model.second.layers, inputs[:, second])
    through_first = (gradient[:, -2] + gradient[:, -1] * probability * (1 - probability)) * (odds == unclipped)
    gradient[:, first] += through_first[:, None] * inner
    return log_odds, gradient[:, :-2]
