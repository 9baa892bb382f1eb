import json
import shutil

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB

from kpe_spark import Extractor, InputError, SettingsError
from kpe_spark.features.scale import Scale
from kpe_spark.methods.common.classifiers import Bins, fit_classifier, simple_weighting
from kpe_spark.methods.common.discretise import decile_cuts, entropy_cuts
from kpe_spark.methods.common.model_files import bundled_model
from kpe_spark.methods.kim_kan.recipes import SYSTEMS
from tests.support import PAPER, STORED, write_table

V1 = STORED / "v1"


def test_entropy_cuts_only_where_the_class_changes():
    values = np.arange(300.0)
    assert entropy_cuts(values, (values >= 100) & (values < 200)).tolist() == [100, 200]
    assert entropy_cuts(values, values % 2 == 0).tolist() == []


def test_deciles_are_those_of_the_positive_examples():
    values = np.arange(200.0)
    assert decile_cuts(values, values > 179).tolist() == list(range(181, 198, 2))
    assert decile_cuts(values % 3, values > 179).tolist() == [1, 2]


def test_a_category_that_was_not_seen_has_the_first_bin():
    assert Bins(np.array([3.0, 7.0]), True).of(np.array([1, 3, 5, 7, 9])).tolist() == [0, 1, 0, 2, 0]


@pytest.mark.parametrize("classifier", ["naive-bayes", "maxent"])
def test_scores_equal_those_of_scikit_learn(classifier):
    random = np.random.default_rng(0)
    features = random.integers(3, size=(2, 4000)).astype(np.float32)
    label = random.random(4000) < (0.05 + 0.3 * features[0] + 0.15 * features[1])
    log_odds = fit_classifier(classifier, features, label, [Scale.RISING] * 2)
    indicators = np.hstack([np.eye(3)[row.astype(int)] for row in features])
    model, inputs = (
        (LogisticRegression(tol=1e-8), indicators) if classifier == "maxent" else (CategoricalNB(), features.T)
    )
    expected = model.fit(inputs, label).predict_proba(inputs)[:, 1]
    assert 1 / (1 + np.exp(-log_odds(features))) == pytest.approx(expected, abs=1e-3)


def test_simple_weighting_scales_each_feature_within_its_document():
    features = np.array([[1, 2, 5, 100], [0.0, 0.5, 0.25, 0.9]])
    scores = simple_weighting(features, [Scale.RISING, Scale.FALLING], np.array([0, 3, 3, 4]))
    assert scores.tolist() == [(0 + 1) / 2, (0.25 + 0) / 2, (1 + 0.5) / 2, 1]


@pytest.mark.parametrize("name", SYSTEMS)
def test_each_bundled_model_is_of_its_recipe(name):
    assert SYSTEMS[name].settings().items() <= bundled_model(name).settings.items()


def test_settings_are_read_as_people_write_them():
    recipe = SYSTEMS["kea"].changed("Rule5, 1-2", ["f9b-d", "F7", "F1a", "F1a"])
    assert (recipe.rules, recipe.features) == ((1, 2, 5), ("F1a", "F7a", "F7b", "F9b", "F9c", "F9d"))
    assert SYSTEMS["kea"].changed(5).rules == (5,)


def test_simple_weighting_takes_any_features_with_no_training():
    extractor = Extractor(rules=[5], features="F5", classifier="weighting")
    assert [found.phrase for found in extractor.extract("The pump has a valve and a tank.")] == [
        "tank",
        "valve",
        "pump",
    ]


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"rules": "7"}, "no rule '7'"),
        ({"rules": "4-2"}, "no rule '4-2'"),
        ({"rules": [1, 2]}, "Only Rules 5 and 6"),
        ({"features": "F1g"}, "no feature 'F1g'"),
        ({"features": []}, "At least one feature"),
        ({"classifier": "svm"}, "no classifier 'svm'"),
        ({"features": "F11", "classifier": "weighting"}, "F11 is a category"),
        ({"classifier": "naive-bayes"}, "make a model with kpe train"),
        ({"model": V1 / "ranker"}, "is for the method ranker, not kim-kan"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(SettingsError, match=message):
        Extractor("kim-kan", **settings)


def test_a_table_that_is_unread_or_missing_is_named(tmp_path):
    titles = write_table(tmp_path / "titles", {"pump": 3}, 10, "titles")
    with pytest.warns(UserWarning, match="kind 'titles' is not used: kea, with these settings, reads 'idf'"):
        assert Extractor("kea", tables=titles).extract(PAPER) == Extractor("kea").extract(PAPER)
    with pytest.warns(UserWarning, match="No table of kind 'ngram-counts'"):
        Extractor(features="F1f", classifier="weighting")
    with pytest.raises(InputError, match="is of kind 'titles', where 'model' is needed"):
        Extractor("kea", model=titles)


@pytest.mark.parametrize(
    "settings, message",
    [({"features": ["F14"]}, "the feature F14"), ({"method": "x"}, "the method x"), ({"features": ["F5"]}, "damaged")],
)
def test_a_model_that_cannot_be_used_says_why(tmp_path, settings, message):
    folder = shutil.copytree(V1 / "kim-kan", tmp_path / "model")
    manifest = json.loads((folder / "_manifest.json").read_text())
    manifest["settings"] |= settings
    (folder / "_manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=message):
        Extractor(model=folder)
