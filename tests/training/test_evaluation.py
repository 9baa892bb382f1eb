import json
import subprocess
import sys

import pytest

from kpe_spark import Extractor, InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.text.documents import Document
from kpe_spark.training.evaluation import evaluate, evaluate_files
from scripts.shared_data import DATA, ENGLISH, as_table, labelled, labelled_path
from tests.support import needs_corpora, write_jsonl

GOLD = [
    Document("", "a", None, "Heat pumps need a valve.", [["heat pump"], ["valve", "tap"], ["thermodynamics"]]),
    Document("", "b", None, "A real-time database.", [["real-time databas"]], stemmed=True),
    Document("", "c", None, "Tides.", [["tide"]]),
]
PREDICTIONS = {"a": ["Heat Pumps", "heat pump", "need", "taps", "valve"], "b": ["real-time databases"], "z": ["zinc"]}


@pytest.mark.parametrize(
    "gold, average, cut, expected",
    [
        # a has 2 hits among 4 distinct phrases and 3 gold; b has 1 of 1; c has no prediction.
        ("all", "by_document", "5", [(2 / 5 + 1 / 5) / 3, (2 / 3 + 1) / 3, (4 / 8 + 2 / 6) / 3]),
        ("all", "by_document", "all", [(2 / 4 + 1) / 3, (2 / 3 + 1) / 3, (4 / 7 + 1) / 3]),
        ("all", "pooled", "10", [3 / 30, 3 / 5, 6 / 35]),
        ("present", "pooled", "all", [3 / 5, 3 / 4, 6 / 9]),
        ("present", "by_document", "15", [(2 / 15 + 1 / 15) / 3, 2 / 3, (4 / 17 + 2 / 16) / 3]),
    ],
)
def test_values_worked_out_on_paper(gold, average, cut, expected):
    result = evaluate(PREDICTIONS, GOLD, ENGLISH)
    assert list(result.scores[gold][average][cut].values()) == pytest.approx([100 * value for value in expected])
    assert (result.documents, result.without_prediction, result.without_gold) == (3, 1, 1)


def test_ids_that_never_match_are_an_error():
    with pytest.raises(InputError, match="No id is in both"):
        evaluate({"z": ["zinc"]}, GOLD, ENGLISH)


@needs_corpora
@pytest.mark.parametrize("name", ["inspec.dev", "semeval2010.train"])
def test_agrees_with_the_reference_scorer(tmp_path, name):
    scorer = DATA.parent / "tools" / "score.py"
    if not scorer.exists():
        pytest.skip("the reference scorer is absent")
    rows = Extractor(top_k=20).extract_batch(as_table(labelled(name)[5:])).to_pylist()
    predictions = write_jsonl(tmp_path / "predictions.jsonl", rows)
    reference = json.loads(subprocess.check_output([sys.executable, scorer, labelled_path(name), predictions]))

    ours = evaluate_files(predictions, Inputs.find([labelled_path(name)], Columns(content="labelled")), ENGLISH)
    figures = [*(ours.f1(cut) for cut in (5, 10, 15, "all")), *ours.scores["present"]["pooled"]["all"].values()]
    assert [round(figure, 1) for figure in figures] == list(reference.values())


def test_of_gold_documents_with_one_id_the_first_stands():
    with pytest.warns(match="repeat an earlier id are left out: 1"):
        assert evaluate(PREDICTIONS, [*GOLD, GOLD[2]._replace(id="a")], ENGLISH) == evaluate(PREDICTIONS, GOLD, ENGLISH)
