import random

import pytest

from kpe_spark import Extractor, InputError
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.records import Columns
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


def train(spark, folder, documents, partitions=None):
    inputs = Inputs.find([write_jsonl(folder.with_suffix(".jsonl"), documents)], Columns(content="labelled"))
    return training.run_train(spark, inputs, Output.checked(folder, False, []), Statistics(), partitions)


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


@pytest.mark.parametrize("text", ["The kettle is here.", ""])
def test_labels_that_never_occur_are_an_error(spark, tmp_path, text):
    with pytest.raises(InputError, match="nothing to learn"):
        train(spark, tmp_path / "model", [{"id": "a", "text": text, "keyphrases": ["zinc"]}])
