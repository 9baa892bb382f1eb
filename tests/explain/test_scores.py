import math
from functools import partial

import numpy as np
import pytest

from kpe_spark.explain.case import Case
from kpe_spark.explain.scores import explainer
from kpe_spark.methods.exemplar.explanation import clusters_of
from kpe_spark.methods.kim_kan.explanation import KIM_KAN_WORDS
from kpe_spark.methods.kim_kan.features import FEATURES
from kpe_spark.methods.ranker.attribution import integrated_gradients, network
from kpe_spark.methods.ranker.features.matrix import SECOND_FEATURES
from kpe_spark.methods.ranker.features.second_pass.record import record_names
from kpe_spark.methods.ranker.topics import topic_of
from kpe_spark.methods.registry import METHODS
from tests.support import ABSTRACTS, PAPER, STORED, pipeline_of

TITLE, TEXT = ABSTRACTS[0]["title"], ABSTRACTS[0]["text"]
SETTINGS = [{"method": method} for method in METHODS if method != "exemplar"]
SETTINGS += [{"style": "tags"}, {"model": STORED / "v1" / "ranker"}]
SETTINGS += [{"classifier": "weighting", "features": [name for name in FEATURES if name not in ("F1f", "F11", "F12")]}]


def case_of(title=TITLE, text=TEXT, method=None, **settings):
    return Case.of(pipeline_of(method, 10, **settings), title, text)


def reasons_for(case, key):
    candidate = case.returned.candidate[case.returned.key.tolist().index(key)]
    return {reason.topic: reason for reason in explainer(case)(candidate).reasons}


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("document", [(TITLE, TEXT), ("", PAPER), ("", "Peat")], ids=["abstract", "paper", "word"])
def test_the_effects_add_up_to_the_score(settings, document):
    case = case_of(*document, **settings)
    explain = explainer(case)
    for candidate in np.argsort(-case.scores)[:: 1 + len(case.scores) // 20]:
        (combined_as, base, reasons), score = explain(candidate), case.scores[candidate]
        effects = [reason.effect for reason in reasons]
        if combined_as == "log_odds":
            assert base + sum(effects) == pytest.approx(math.log(score / (1 - score)), abs=0.02)
        else:
            assert (base + sum(effects) if combined_as == "sum" else math.prod(effects)) == pytest.approx(score)


def test_a_feature_gets_what_it_adds():
    layers = np.array([[1.0, 0, 0, 0], [0, 1, 0, -1]]), np.array([[2.0, -3, 5]])  # 2 max(a, 0) - 3 max(b - 1, 0) + 5
    base, shares = integrated_gradients(partial(network, layers), np.zeros(3), np.array([4.0, 2, 9]))
    assert (base, shares.tolist()) == (5, pytest.approx([8, -3, 0]))


def test_every_feature_has_words():
    topics = {feature: topic_of(feature) for feature in (*SECOND_FEATURES, *record_names("own"))}
    assert KIM_KAN_WORDS.keys() == FEATURES.keys()
    assert {feature for feature, topic in topics.items() if topic == "frequency"} == {
        "count",
        "count_of_greatest",
        "count_of_greatest_phrase",
    }


def test_reasons_state_the_facts_and_follow_them():
    reasons = reasons_for(case_of(style="tags"), "cold climat")
    texts = {topic: reasons[topic].text for topic in ("frequency", "title", "grammar", "nesting", "position")}
    assert texts == {
        "frequency": "occurs twice",
        "title": "is in the title",
        "grammar": "has the form adjective + plural noun",
        "nesting": "stands as a whole phrase",
        "position": "first occurs in sentence 1 of 5",
    }
    assert reasons["title"].effect > 0 > reasons_for(case_of(style="tags"), "defrost control")["title"].effect


def test_a_term_names_the_phrase_that_scored_it():
    case = case_of(vocabulary=["Cold climate", "place of a fixed timer"])
    assert reasons_for(case, "cold climat")["vocabulary"].text == 'has the score of "cold climates"'
    assert "no score" in reasons_for(case, "place of a fix timer")["vocabulary"].text


@pytest.mark.parametrize("clustering", ["hierarchical", "spectral", "affinity-propagation"])
@pytest.mark.parametrize("units", ["terms", "noun-groups"])
def test_the_clusters_shown_are_those_that_chose_the_phrases(clustering, units):
    case = case_of(method="exemplar", clustering=clustering, cluster_units=units)
    clusters = clusters_of(case, case.pipeline.method)
    members = [member for cluster in clusters for member in cluster.members]
    assert len(set(members)) == len(members) > len(clusters)
    assert all(cluster.exemplar in (None, *cluster.members) for cluster in clusters)
    explain = explainer(case)
    for candidate, chosen in enumerate(case.pipeline.method.judge(case.context).chosen):
        assert any("is the exemplar" in reason.text for reason in explain(candidate).reasons) == chosen
