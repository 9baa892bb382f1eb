import random

import numpy as np
import pytest

from kpe_spark import Extractor, InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.methods.catalogue import HULTH, RANKER
from kpe_spark.methods.kim_kan.recipes import SYSTEMS
from kpe_spark.output import Output
from kpe_spark.spark import train as training
from kpe_spark.tables.statistics import Statistics
from tests.support import write_jsonl

NOUNS = """kettle ladder violin tractor lantern anchor table river window engine pencil garden castle bottle mirror
camera bridge carpet basket wagon helmet pillow tunnel rocket saddle ticket cabinet fountain blanket statue""".split()
# Labels with a taste that the bundled model does not share: the last noun, whatever it is.
DOCUMENTS = [
    {"id": id, "text": f"The {a} is here. The {a} is near the {b}. We have a {c}.", "keyphrases": [c]}
    for id in range(120)
    for a, b, c in [random.Random(id).sample(NOUNS, 3)]
]


def train(spark, folder, documents, partitions=None, method=RANKER):
    inputs = Inputs.find([write_jsonl(folder.with_suffix(".jsonl"), documents)], Columns(content="labelled"))
    return training.run_train(spark, inputs, Output.checked(folder, False, []), Statistics(), method, partitions)


def test_learns_the_users_taste_whatever_the_partitioning(spark, tmp_path):
    manifest = train(spark, tmp_path / "one", DOCUMENTS, 1)
    assert (manifest["counts"]["examples"], manifest["counts"]["positive_examples"]) == (360, 120)
    text = "The barrel is here. The barrel is near the hammer. We have a candle."
    assert Extractor(model=tmp_path / "one").extract(text)[0].phrase == "candle"
    assert Extractor().extract(text)[0].phrase == "barrel"
    assert train(spark, tmp_path / "three", DOCUMENTS[::-1], 3)["fingerprints"] == manifest["fingerprints"]


def test_the_driver_fits_a_bounded_sample(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "MAX_EXAMPLES", 100)
    assert 70 < train(spark, tmp_path / "model", DOCUMENTS)["counts"]["examples"] < 130


@pytest.mark.parametrize("classifier", ["maxent", "naive-bayes"])
def test_a_recipe_learns_the_users_taste_whatever_the_partitioning(spark, tmp_path, classifier):
    recipe = SYSTEMS["kea"].changed("5", "F2,F4d,F12", classifier)
    manifest = train(spark, tmp_path / "one", DOCUMENTS, 1, recipe)
    text = "The barrel is here. The barrel is near the hammer. We have a candle."
    assert Extractor(model=tmp_path / "one").extract(text)[0].phrase == "candle"
    assert train(spark, tmp_path / "three", DOCUMENTS[::-1], 3, recipe)["fingerprints"] == manifest["fingerprints"]


def test_hulth_learns_the_users_taste(spark, tmp_path):
    train(spark, tmp_path / "model", DOCUMENTS, method=HULTH)
    text = "The barrel is here. The barrel is near the hammer. We have a candle."
    assert [found.phrase for found in Extractor(top_k="auto", model=tmp_path / "model").extract(text)] == ["candle"]


def test_section_weights_are_the_portion_of_keyphrases_found_there(spark, tmp_path):
    text = "The kettle is near the ladder."
    documents = [
        {"id": "a", "title": "A kettle", "text": text, "keyphrases": ["kettle", "ladder", "zinc"]},
        {"id": "b", "title": "A violin", "text": text, "keyphrases": ["kettle", "ladder"]},
    ]
    train(spark, tmp_path / "model", documents, 2, SYSTEMS["kim-kan-unsupervised"].changed("5"))
    assert np.load(tmp_path / "model" / "model.npz")["section_weights"].tolist() == [1 / 4, 0, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("method", [RANKER, SYSTEMS["kim-kan"]])
@pytest.mark.parametrize("text", ["The copper kettle is here.", ""])
def test_labels_that_never_occur_are_an_error(spark, tmp_path, text, method):
    with pytest.raises(InputError, match="no positive example"):
        train(spark, tmp_path / "model", [{"id": "a", "text": text, "keyphrases": ["zinc"]}], method=method)
