import numpy as np
import pytest

from kpe_spark import Extractor
from kpe_spark.features.context import Context
from kpe_spark.methods.hulth import method as hulth
from kpe_spark.methods.textrank import pagerank
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.analysis import analyse
from scripts.shared_data import ENGLISH
from tests.support import pipeline_of


def test_pagerank_solves_its_equations():
    left, right = np.random.default_rng(0).integers(20, size=(2, 40))
    left, right = left[left != right], right[left != right]
    linked = np.zeros((22, 22))
    linked[left, right] = linked[right, left] = 1
    expected = np.linalg.solve(np.eye(22) - 0.85 * linked / np.maximum(linked.sum(axis=0), 1), np.full(22, 0.15))
    assert pagerank(left, right, 22) == pytest.approx(expected, abs=1e-3)


def test_textrank_sums_the_ranks_of_a_phrases_words():
    # A star: hub = 0.15 + 0.85 * 2 * leaf, and leaf = 0.15 + 0.85 * hub / 2. The valve has no neighbour.
    hub = (0.15 + 0.85 * 2 * 0.15) / (1 - 0.85**2)
    found = Extractor("textrank").extract("The water tank is near the water pump and a valve.")
    assert [keyphrase.phrase for keyphrase in found] == ["water pump", "water tank", "valve"]
    assert [keyphrase.score for keyphrase in found] == pytest.approx([0.15 + 1.425 * hub] * 2 + [0.15], abs=1e-3)


def test_hulth_takes_ngrams_with_their_counts_places_and_tags():
    batch = analyse([""], ["The old pump is near the large tank of water. The old pump is here."], ENGLISH)
    ngrams = pipeline_of("hulth").method.candidates(batch, frozenset())
    keys = ngrams.keys(batch, np.arange(len(ngrams)))
    found = dict(zip(keys, hulth.features(Context(batch, ngrams, Statistics())).T.tolist(), strict=True))
    assert "tank of water" in found and not {"the old", "tank of", "larg tank of water"} & set(found)
    count, _, position, tags = found["old pump"]
    assert (count, position) == (2, pytest.approx(1 / 17))
    assert tags == found["larg tank"][3] != found["tank of water"][3]
