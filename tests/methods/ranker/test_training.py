import json
import random
import shutil

import pytest

from kpe_spark import Extractor, InputError, SettingsError
from kpe_spark.methods.ranker.model import STYLES, RankerModel, bundled_ranker
from kpe_spark.methods.ranker.training import RankerLearner
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.documents import Document
from kpe_spark.training.held_out import train_and_compare
from scripts.shared_data import ENGLISH
from tests.released.test_earlier_samples import V1
from tests.support import PAPER, context_of

NOUNS = "kettle ladder violin tractor lantern anchor table river window engine pencil garden castle bottle".split()


def documents(label_of):
    """Each has 28 candidates, of which one is its label."""
    nouns = [f"{noun}{suffix}" for noun in NOUNS for suffix in ("", "board")]
    for id in range(100):
        order = random.Random(id).sample(nouns, len(nouns))
        text = " ".join(f"We have the {noun}." for noun in order)
        yield Document("", str(id), None, text, keyphrases=[[label_of(id, order)]])


def test_the_held_out_score_shows_a_taste_that_was_learned():
    _, report = train_and_compare(
        list(documents(lambda _, order: order[-1])), RankerLearner(bundled_ranker("phrases")), Statistics(), ENGLISH
    )
    assert report["documents"] == 20
    assert report["f1"]["trained"]["5"] == pytest.approx(100 / 3, abs=0.01)  # every label is among the five
    assert max(report["f1"][style]["5"] for style in STYLES) < 15


def test_the_held_out_score_is_not_of_documents_trained_on():
    unlike = list(documents(lambda id, order: order[-1] if id < 20 else order[0]))
    assert (
        train_and_compare(unlike, RankerLearner(bundled_ranker("phrases")), Statistics(), ENGLISH)[1]["f1"]["trained"][
            "5"
        ]
        < 10
    )


def test_copies_of_a_text_count_once_and_are_held_out_together():
    some, start = list(documents(lambda _, order: order[-1]))[:30], RankerLearner(bundled_ranker("phrases"))
    assert train_and_compare(some[:10] * 3, start, Statistics(), ENGLISH)[1] is None
    assert train_and_compare(some * 2, start, Statistics(), ENGLISH)[1]["documents"] == 12


def test_a_model_is_kept_though_its_trial_had_nothing_to_learn_from():
    sparse = list(documents(lambda id, order: order[0] if id < 2 else "zinc"))
    trained, report = train_and_compare(sparse, RankerLearner(bundled_ranker("phrases")), Statistics(), ENGLISH)
    assert trained.label.sum() == 2 and report is None


@pytest.mark.parametrize("style", STYLES)
def test_a_stored_model_scores_as_before(style):
    model, context = bundled_ranker(style), context_of(PAPER)
    assert RankerModel.of(model.stored()).score(context).tolist() == model.score(context).tolist()


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda settings: settings["second_features"].append("luck"), "uses the feature luck"),
        (lambda settings: settings["first_features"].pop(), "its layers do not fit"),
        (lambda settings: settings.update(shortlist=0), "its shortlist has 0 places"),
        (lambda settings: settings["records"].append("lost"), "is damaged"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(tmp_path, change, message):
    file = shutil.copytree(V1 / "ranker", tmp_path / "model") / "_manifest.json"
    manifest = json.loads(file.read_text())
    change(manifest["settings"])
    file.write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=message):
        Extractor(model=file.parent)


def test_a_model_has_one_style():
    with pytest.raises(SettingsError, match="is of the style phrases, not tags"):
        Extractor(style="tags", model=V1 / "ranker")
