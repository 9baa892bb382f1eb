import random

import numpy as np
import pytest

from kpe_spark import Extractor, InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.methods.loading import MethodChoice, to_train
from kpe_spark.spark import train as training
from kpe_spark.store.output import Output
from kpe_spark.tables.statistics import Statistics
from scripts.shared_data import ENGLISH
from tests.support import write_jsonl

NOUNS = """kettle ladder violin tractor lantern anchor table river window engine pencil garden castle bottle mirror
camera bridge carpet basket wagon helmet pillow tunnel rocket saddle ticket cabinet fountain blanket statue""".split()
# Labels with a taste that the bundled model does not share: the last noun, whatever it is.
DOCUMENTS = [
    {"id": id, "text": f"The {a} is here. The {a} is near the {b}. We have a {c}.", "keyphrases": [c]}
    for id in range(120)
    for a, b, c in [random.Random(id).sample(NOUNS, 3)]
]


def wanting(method, settings, style=None, model=None, from_scratch=False):
    choice = MethodChoice(method=method, style=style, model=model, method_settings=settings)
    return to_train(choice, ENGLISH, from_scratch)


RANKER = wanting(None, {})


def train(spark, folder, documents, partitions=None, method=RANKER):
    inputs = Inputs.find([write_jsonl(folder.with_suffix(".jsonl"), documents)], Columns(content="labelled"))
    return training.run_train(spark, inputs, Output.checked(folder, False, []), Statistics(), method, partitions)


@pytest.mark.parametrize("from_scratch", [False, True])
def test_learns_the_users_taste_whatever_the_partitioning(spark, tmp_path, from_scratch):
    wanted = wanting(None, {}, from_scratch=from_scratch)
    manifest = train(spark, tmp_path / "one", DOCUMENTS, 1, wanted)
    assert (manifest["counts"]["examples"], manifest["counts"]["positive_examples"]) == (360, 120)
    text = "The barrel is here. The barrel is near the hammer. We have a candle."
    assert Extractor(model=tmp_path / "one").extract(text)[0].phrase == "candle"
    assert Extractor().extract(text)[0].phrase == "barrel"
    assert train(spark, tmp_path / "three", DOCUMENTS[::-1], 3, wanted)["fingerprints"] == manifest["fingerprints"]


@pytest.mark.each_spark
def test_training_goes_on_from_a_users_model_and_keeps_its_style(spark, tmp_path):
    train(spark, tmp_path / "first", DOCUMENTS[:60], method=wanting(None, {}, "tags"))
    manifest = train(spark, tmp_path / "second", DOCUMENTS[60:62], method=wanting(None, {}, model=tmp_path / "first"))
    assert (manifest["settings"]["style"], manifest["held_out"]) == ("tags", None)
    text = "The barrel is here. The barrel is near the hammer. We have a candle."
    assert Extractor(model=tmp_path / "second").extract(text)[0].phrase == "candle"


@pytest.mark.parametrize("limit, value", [("MAX_WHOLE_DOCUMENTS", 30), ("MAX_CHARACTERS", 2100)])
def test_the_driver_holds_a_bounded_sample_of_documents_even_with_one_id(spark, tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(training, limit, value)
    manifest = train(spark, tmp_path / "model", [document | {"id": "same"} for document in DOCUMENTS])
    counts = manifest["counts"]
    assert 28 <= counts["sampled"] <= 32 and counts["examples"] == 3 * counts["sampled"]
    assert manifest["held_out"]["documents"] == 6


def test_the_driver_holds_a_bounded_sample_of_candidates(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "MAX_EXAMPLES", 100)
    kea = wanting("kea", {"rules": "5"})
    assert 70 < train(spark, tmp_path / "model", DOCUMENTS, method=kea)["counts"]["examples"] < 130


@pytest.mark.parametrize("classifier", ["maxent", "naive-bayes"])
def test_a_recipe_learns_the_users_taste_whatever_the_partitioning(spark, tmp_path, classifier):
    recipe = wanting("kea", {"rules": "5", "features": "F2,F4d,F12", "classifier": classifier})
    manifest = train(spark, tmp_path / "one", DOCUMENTS, 1, recipe)
    text = "The barrel is here. The barrel is near the hammer. We have a candle."
    assert Extractor(model=tmp_path / "one").extract(text)[0].phrase == "candle"
    assert train(spark, tmp_path / "three", DOCUMENTS[::-1], 3, recipe)["fingerprints"] == manifest["fingerprints"]


def test_hulth_learns_the_users_taste(spark, tmp_path):
    train(spark, tmp_path / "model", DOCUMENTS, method=wanting("hulth", {}))
    text = "The barrel is here. The barrel is near the hammer. We have a candle."
    assert [found.phrase for found in Extractor(top_k="auto", model=tmp_path / "model").extract(text)] == ["candle"]


@pytest.mark.each_spark
def test_section_weights_are_the_portion_of_keyphrases_found_there(spark, tmp_path):
    text = "The kettle is near the ladder."
    documents = [
        {"id": "a", "title": "A kettle", "text": text, "keyphrases": ["kettle", "ladder", "zinc"]},
        {"id": "b", "title": "A violin", "text": text, "keyphrases": ["kettle", "ladder"]},
    ]
    train(spark, tmp_path / "model", documents, 2, wanting("kim-kan-unsupervised", {"rules": "5"}))
    assert np.load(tmp_path / "model" / "model.npz")["section_weights"].tolist() == [1 / 4, 0, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("method", [RANKER, wanting("kim-kan", {})])
@pytest.mark.parametrize("text", ["The copper kettle is here.", ""])
def test_labels_that_never_occur_are_an_error(spark, tmp_path, text, method):
    with pytest.raises(InputError, match="no positive example"):
        train(spark, tmp_path / "model", [{"id": "a", "text": text, "keyphrases": ["zinc"]}], method=method)
