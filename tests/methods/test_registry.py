"""A method that the package has never heard of is everywhere, given one entry in the registry."""

import json
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

from kpe_spark import Extractor, SettingsError
from kpe_spark.candidates.phrases import find_candidates
from kpe_spark.methods.common.dropped import NOUN_PHRASE_CHECKS
from kpe_spark.methods.common.entry import Entry, Explaining, Setting
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.reasons import SUM, Explanation, Reason
from kpe_spark.methods.registry import METHODS
from scripts.shared_data import ROOT

TEXT = "The old water tank is near a pump."


@dataclass(frozen=True)
class Longest(Method):
    per_word: float = 1.0

    def candidates(self, batch, stop_keys):
        return find_candidates(batch, stop_keys)

    def score(self, context):
        return self.per_word * context.candidates.length.astype(np.float64)

    def cut(self, ranked_scores):
        return 1


def explainer(case, method):
    return lambda candidate: Explanation(SUM, 0.0, [Reason("length", "its words", case.scores[candidate])])


ENTRY = Entry(
    "longest",
    lambda given: Longest(**given.settings),
    Explaining(explainer, NOUN_PHRASE_CHECKS),
    settings=(Setting("per_word", "What each word adds.", 1, "X", float),),
)


def test_extractor_takes_it_and_its_settings(monkeypatch):
    monkeypatch.setitem(METHODS, ENTRY.name, ENTRY)
    assert [(each.phrase, each.score) for each in Extractor(top_k="auto", per_word=2).extract(TEXT)] == [
        ("old water tank", 6)
    ]
    with pytest.raises(SettingsError, match="no setting 'per-word'; that is for longest"):
        Extractor("tfidf", per_word=2)


def test_show_has_its_flags_and_explains_it():
    program = """
from kpe_spark.methods.registry import METHODS
from tests.methods.test_registry import ENTRY
METHODS[ENTRY.name] = ENTRY
from kpe_spark.cli import main
main(["show", "--method=longest", "--per-word=0.5", "--explain", "--why-not=near a pump", "--json"])
"""
    shown = json.loads(subprocess.check_output([sys.executable, "-c", program], input=TEXT, text=True, cwd=ROOT))
    assert shown["keyphrases"][0]["explanation"]["reasons"] == [{"topic": "length", "text": "its words", "effect": 1.5}]
    assert shown["why_not"][0]["rule"] == "stop-word"


def test_the_stage_takes_it(spark, monkeypatch):

    from kpe_spark.ml import KeyphraseExtractor

    monkeypatch.setitem(METHODS, ENTRY.name, ENTRY)
    frame = spark.createDataFrame([(TEXT,)], "text string")
    [row] = KeyphraseExtractor(methodSettings={"per_word": 3}, topK=1).transform(frame).collect()
    assert [(each.phrase, each.score) for each in row.keyphrases] == [("old water tank", 9)]
