import itertools
import math
import string

import numpy as np
import pytest
from hypothesis import given

from kpe_spark import Extractor, SettingsError
from kpe_spark.methods.exemplar import affinity, clustering, method
from kpe_spark.methods.exemplar.settings import CLUSTERINGS, RELATEDNESS, UNITS
from scripts.shared_data import as_table
from tests.support import ABSTRACTS, PAPER, STORED, any_text

TABLES = STORED / "v1" / "wikipedia"


def phrases(text, **settings):
    return [found.phrase for found in Extractor("exemplar", "auto", **settings).extract(text)]


def row_of(text, **settings):
    return Extractor("exemplar", **settings).extract_batch(as_table([{"id": "a", "text": text}])).to_pylist()[0]


def test_noun_groups_are_adjectives_then_nouns_less_vague_openings():
    text = "We propose a new efficient parallel algorithm for a finite simple group in New Zealand. It is very fast."
    assert set(phrases(text, clustering="none")) == {"parallel algorithm", "finite simple group", "New Zealand"}


def test_the_papers_variant_has_its_pattern_and_no_more():
    text = "We propose a new efficient parallel algorithm for a distributed file system."
    assert set(phrases(text, clustering="none")) == {"parallel algorithm", "distributed file system"}
    assert set(phrases(text, clustering="none", variant="paper")) == {"new efficient parallel algorithm", "file system"}


def test_the_papers_variant_never_falls_back_on_a_frequent_word():
    assert (phrases("It is a system."), phrases("It is a system.", variant="paper")) == (["system"], [])


def test_frequent_single_words_are_dropped_weighted_or_kept():
    text = "The system is a system with a system. It has a quadcopter and a water tank."
    assert set(phrases(text, clustering="none")) == {"quadcopter", "water tank"}
    assert phrases(text, clustering="none", frequent_words="weight") == ["quadcopter", "water tank", "system"]
    assert phrases(text, clustering="none", frequent_words="keep") == ["quadcopter", "system", "water tank"]


def test_only_groups_that_hold_an_exemplar_are_returned():
    # A chain, tank - water = pump - house. Its two medoids tie, and "pump" is the rarer word.
    text = "The water tank is here. The water pump is here. The water pump is there. The pump house is here."
    settings = {"cluster_share": 0.01, "frequent_words": "keep"}
    assert set(phrases(text, **settings)) == {"water pump", "pump house"}
    assert len(phrases(text, cluster_share=1)) == 3
    assert phrases(text, cluster_units="noun-groups", **settings) == ["water pump"]


def test_the_share_holds_where_components_outnumber_it():
    text = "The water tank is here. The coral reef is here. The peat bog is here. The peat bog is there."
    assert phrases(text, cluster_share="1/6") == ["peat bog"]


def test_the_words_of_a_long_list_stand_alone():
    tools = "Hadoop Spark Kafka Flink Cassandra Redis Postgres Docker Kubernetes Linux Python Java"
    assert set(phrases(tools, clustering="none", frequent_words="keep")) == set(tools.split())


def test_cooccurrence_counts_within_a_window_that_stop_words_take_up():
    words = np.array([0, 1, -1, 2, 0, 1, 1])
    assert (2 * affinity.cooccurrence(words, 3, 2)).tolist() == [[0, 2, 1], [2, 0, 0], [1, 0, 0]]
    assert (3 * affinity.cooccurrence(words, 3, 3)).tolist() == [[0, 3, 1], [3, 0, 2], [1, 2, 0]]


def test_conversions_to_affinity():
    distances = np.array([0, 18, 36, 54, np.inf])
    expected = [1, math.exp(-1 / 8), math.exp(-1 / 2), math.exp(-9 / 8), 0]
    for sigma in (36, None):
        assert affinity.similarity_of_distance(distances, sigma) == pytest.approx(expected)
    assert affinity.affinity_of_pmi(np.array([-np.inf, -1, 0, 30])) == pytest.approx([0, math.log2(1.5), 1, 30])


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize("algorithm", CLUSTERINGS)
@pytest.mark.parametrize("relatedness", [*RELATEDNESS, "cooccurrence+pmi_c"])
def test_every_setting_gives_a_result_whatever_the_batch(relatedness, algorithm, units):
    texts = ["Water", "The zorblat and the quuxle.", "The heat pump. And then the zorblat valve.", PAPER]
    documents = [*ABSTRACTS[:2], *({"id": text[:9], "text": text} for text in texts)]
    settings = {"relatedness": relatedness, "clustering": algorithm, "cluster_units": units}
    extractor = Extractor("exemplar", "auto", tables=TABLES, **settings)
    with np.errstate(invalid="raise", divide="raise"):
        rows = extractor.extract_batch(as_table(documents)).to_pylist()
    assert all(row["keyphrases"] for row in rows)
    assert extractor.extract_batch(as_table(documents[::-1])).to_pylist() == rows[::-1]


@pytest.mark.parametrize("algorithm", CLUSTERINGS)
@given(any_text)
def test_results_are_among_those_of_no_clustering(algorithm, text):
    everything = phrases(text, clustering="none", frequent_words="keep")
    found = phrases(text, clustering=algorithm, window=4)
    assert set(found) <= set(everything) and bool(found) == bool(everything)


def test_failure_to_converge_gives_a_result_and_a_warning(monkeypatch):
    propagate = clustering.propagate
    for iterations in (1, 30):
        monkeypatch.setattr(clustering, "propagate", lambda similarity, most=iterations: propagate(similarity, most))
        row = row_of(PAPER, clustering="affinity-propagation", preference="min")
        assert row["keyphrases"] and row["warnings"] == [method.NOT_CONVERGED]


@pytest.mark.parametrize("units", UNITS)
def test_sixty_thousand_terms_are_capped_with_a_warning(units):
    words = itertools.islice(itertools.product(string.ascii_lowercase, repeat=4), 60_000)
    text = "".join(f"It is a zq{''.join(word)}x pump. " for word in words) + "It is a heat pump. " * 500
    row = row_of(text, cluster_units=units, top_k="auto")
    assert row["warnings"] == [method.CAPPED] and len(row["keyphrases"]) > 1000


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"relatedness": "pmi_c"}, "needs the tables of build-wikipedia"),
        ({"relatedness": "pmi"}, "no relatedness 'pmi'"),
        ({"relatedness": "cos+euc"}, "one Wikipedia measure"),
        ({"window": 11}, "from 2 to 10"),
        ({"sigma": 0}, "above zero"),
        ({"cluster_share": "5/3"}, "such as 2/3"),
        ({"cluster_share": "1/0"}, "above zero"),
        ({"clustering": "k-means"}, "no clustering 'k-means'"),
        ({"preference": "mode"}, "no preference 'mode'"),
        ({"variant": "ours"}, "no variant 'ours'"),
        ({"seed": -1}, "from 0 up"),
        ({"rules": "5"}, "no setting 'rules'"),
        ({"windows": 3}, "no setting 'windows'."),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(SettingsError, match=message):
        Extractor("exemplar", **settings)
