"""The cases of data/text-cases.jsonl, each as its `outcome` describes."""

import itertools
import math
import string
from pathlib import Path

import pytest

from kpe_spark import Extractor
from kpe_spark.methods.exemplar.method import CAPPED
from kpe_spark.methods.registry import METHODS
from kpe_spark.pipeline import SEEMS_FOREIGN
from scripts.shared_data import as_table
from tests.support import read_jsonl

CASES = {case["kind"]: case for case in read_jsonl(Path(__file__).parent / "data" / "text-cases.jsonl")}


def text_of(case):
    text = case["text"]
    if case["kind"] == "very-long":
        return text * (1_500_000 // len(text))
    if case["kind"] == "many-candidates":
        words = itertools.islice(itertools.product(string.ascii_lowercase, repeat=4), 60_000)
        return "".join(text.format(word="zq" + "".join(word)) for word in words)
    return "The committee met again. " * 500 + text * 40 if case["kind"] == "late-topic" else text


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", CASES)
def test_case(kind, method):
    case, text = CASES[kind], text_of(CASES[kind])
    [row] = (
        Extractor(method, **case.get("options", {})).extract_batch(as_table([{"id": kind, "text": text}])).to_pylist()
    )
    fold = str if case.get("case_sensitive") else str.lower
    phrases = [fold(keyphrase["phrase"]) for keyphrase in row["keyphrases"]]

    assert row["id"] == kind
    capped = (kind, method) == ("many-candidates", "exemplar")
    assert row["warnings"] == [SEEMS_FOREIGN.format("English")] * kind.startswith("non-english") + [CAPPED] * capped
    assert all(math.isfinite(keyphrase["score"]) and keyphrase["score"] >= 0 for keyphrase in row["keyphrases"])
    assert not any(mark in phrase for phrase in phrases for mark in "▪()")
    if kind in ("empty", "whitespace", "no-candidates"):
        assert not phrases
    assert set(phrases).isdisjoint(map(fold, case.get("never", [])))
    for variants in case.get("at_most_one", []):
        assert sum(phrase in variants for phrase in phrases) <= 1
    if method not in ("ranker", "tfidf"):  # the papers' own rules drop much of a text so short
        return
    for wanted in case.get("must", []):
        assert any(f" {fold(wanted)} " in f" {phrase} " for phrase in phrases), wanted
    for wanted, spans in case.get("spans", {}).items():
        [found] = [k for k, phrase in zip(row["keyphrases"], phrases, strict=True) if phrase.rstrip("s") == wanted]
        assert [[span["start"], span["end"]] for span in found["spans"]] == spans


def test_a_very_long_text_is_read_to_its_end():
    text = text_of(CASES["very-long"])
    assert {keyphrase.count for keyphrase in Extractor().extract(text)} == {text.count(".")}
