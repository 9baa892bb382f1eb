from itertools import pairwise

import numpy as np
import pytest
from scipy.special import logit

from kpe_spark.methods.ranker import network
from kpe_spark.methods.ranker.features.groups import of_columns
from kpe_spark.methods.ranker.features.matrix import Features
from kpe_spark.methods.ranker.fitting import Schedule, fit_layers, side_by_side
from kpe_spark.methods.ranker.network import Scorer


def probabilities(layers, columns):
    """The features are given in another order than the network's, with one that it does not read."""
    names = tuple(f"feature {number}" for number in range(len(columns)))
    groups = ((names[::-1], of_columns(columns[::-1])), (("unread",), of_columns(np.full_like(columns[:1], np.nan))))
    return Scorer.of(layers).probabilities(Features(columns.shape[1], groups), names)


def random_network(sizes, seed=0):
    random = np.random.default_rng(seed)
    layers = [random.normal(0, 0.3, (after, before + 1)).astype(np.float32) for before, after in pairwise(sizes)]
    return layers, random.normal(size=(sizes[0], 700)).astype(np.float32)


@pytest.mark.parametrize("sizes", [(3, 1), (8, 5, 1), (30, 48, 17, 1), (400, 2, 1)])
def test_equals_matrix_products(sizes):
    layers, features = random_network(sizes)
    values = features.astype(float)
    for layer in layers:
        sums = layer[:, :-1] @ values + layer[:, -1:]
        values = np.maximum(sums, 0)
    assert probabilities(layers, features) == pytest.approx(1 / (1 + np.exp(-sums[0])), abs=1e-5)


def test_the_width_of_the_registers_changes_no_score(monkeypatch):
    layers, features = random_network((30, 64, 17, 1))
    found = []
    for wide in (True, False):
        monkeypatch.setattr(network, "HAS_WIDE_REGISTERS", wide)
        found.append(probabilities(layers, features).tolist())
    assert found[0] == found[1]


def test_a_score_does_not_depend_on_its_place_in_the_batch():
    layers, features = random_network((30, 48, 17, 1))
    alone = [probabilities(layers, features[:, [column]].copy())[0] for column in range(700)]
    assert probabilities(layers, features).tolist() == alone


@pytest.mark.parametrize("sizes", [(8, 5, 1), (8, 6, 3, 1)])
def test_networks_side_by_side_give_the_mean_of_their_log_odds(sizes):
    members, features = zip(*(random_network(sizes, seed) for seed in range(3)), strict=True)
    expected = np.mean([logit(probabilities(layers, features[0])) for layers in members], axis=0)
    assert logit(probabilities(side_by_side(members), features[0])) == pytest.approx(expected, abs=1e-5)


def examples():
    random = np.random.default_rng(0)
    features = np.column_stack([random.normal(500, 40, 3000), random.normal(size=3000), np.full(3000, 7)])
    return features.astype(np.float32), features[:, 0] > 520


def test_fitted_layers_take_raw_features():
    features, label = examples()
    layers = fit_layers(features.copy(), label, Schedule((8,), 1, 1000))
    assert np.mean((probabilities(layers, np.ascontiguousarray(features.T)) > 0.5) == label) > 0.97


def test_fitting_onward_starts_from_the_same_function_whatever_the_scale_of_the_examples():
    features, label = examples()
    layers = fit_layers(features.copy(), label, Schedule((8,), 1, 1000))
    onward = fit_layers(features * 3 + 1, ~label, Schedule((), 1, 1, rate=1e-9), layers)
    inputs = np.ascontiguousarray(features.T)
    assert probabilities(onward, inputs) == pytest.approx(probabilities(layers, inputs), abs=1e-3)
