"""These tests call every public name as a program written for commit bf0a87b would."""

import dataclasses
import json

import pyarrow as pa
import pytest
from typer.main import get_command

import kpe_spark
from kpe_spark import Extractor, InputError, Keyphrase, KpeError, OutputError, SettingsError, Span, phrase_key
from kpe_spark.cli.app import app
from scripts.shared_data import ROOT
from tests.released.samples import INTERFACE, RELEASED
from tests.support import kpe

TITLE, TEXT = "Coral reefs", "Divers map the coral reef. The coral reef shelters young fish."
FIELDS = ["phrase", "key", "score", "count", "spans", "term_id"]
METHODS = "ranker kim-kan kim-kan-unsupervised kim-kan-baseline nguyen-kan kea hulth exemplar textrank tfidf".split()
EXEMPLAR = {"relatedness": "cooccurrence+ngd", "window": 4, "sigma": 2.0, "clustering": "spectral", "seed": 1}
EXEMPLAR |= {"cluster_share": "2/3", "preference": "mean", "cluster_units": "terms", "frequent_words": "keep"}
KEYWORDS = [
    *({"method": method, "top_k": "auto"} for method in METHODS),
    {"style": "phrases", "min_score": 0.01, "tables": [RELEASED / "idf", str(RELEASED / "titles")]},
    {"style": "tags", "stop_words": ["divers"], "stop_phrases": "young fish"},
    {"method": "tfidf", "style": "phrases", "tables": RELEASED / "index", "model": None, "window": None},
    {"model": RELEASED / "model-kea", "rules": "1,2,5"},
    {"rules": [2, 5], "features": ["F1a", "F2"], "classifier": "weighting"},
    {"vocabulary": ["Coral reefs"]},
    {"tables": RELEASED / "wikipedia", **EXEMPLAR},
]


def test_the_names_are_exported():
    names = "Extractor InputError Keyphrase KpeError OutputError SettingsError Span phrase_key"
    assert set(names.split()) <= set(kpe_spark.__all__)
    assert all(issubclass(error, KpeError) for error in (InputError, OutputError, SettingsError))
    assert issubclass(InputError, ValueError) and issubclass(SettingsError, ValueError)


def test_a_keyphrase_is_made_and_read_by_position():
    keyphrase = Keyphrase("coral reef", "coral reef", 0.5, 1, [Span("text", 15, 25)])
    assert [field.name for field in dataclasses.fields(keyphrase)][:6] == FIELDS and keyphrase.term_id is None
    assert Span._fields == ("field", "start", "end")


def test_keys():
    keys = {"Real-time Systems": "real time system", "the agent's mice": "the agent mous", "IL-6": "il 6"}
    assert {phrase: phrase_key(phrase) for phrase in keys} == keys and phrase_key(phrase="AIDS") == "aid"


def test_extractor_takes_its_arguments_by_position_and_by_name():
    found = Extractor("ranker", 3).extract(TEXT, TITLE)
    assert found == Extractor(method="ranker", top_k=3).extract(text=TEXT, title=TITLE)
    assert found[0].spans == [Span("title", 0, 11), Span("text", 15, 25), Span("text", 31, 41)]


@pytest.mark.parametrize("make", [pa.table, pa.record_batch])
def test_extract_batch_keeps_its_columns_in_order(make):
    documents = make({"id": ["a"], "title": [TITLE], "text": [TEXT]})
    rows = Extractor().extract_batch(table=documents)
    assert type(rows) is type(documents) and rows.schema.names[:3] == ["id", "keyphrases", "warnings"]
    assert list(rows.to_pylist()[0]["keyphrases"][0])[:6] == FIELDS


@pytest.mark.parametrize("keywords", KEYWORDS, ids=lambda keywords: f"{','.join(keywords)}")
def test_each_keyword_is_taken(keywords):
    assert "coral reef" in [found.key for found in Extractor(**keywords).extract(TEXT, TITLE)]


def test_a_vocabulary_may_be_in_another_encoding(tmp_path):
    (tmp_path / "terms.txt").write_text("Cafés", "cp1252")
    extractor = Extractor(vocabulary=tmp_path / "terms.txt", vocabulary_encoding="cp1252")
    assert [found.term_id for found in extractor.extract("A café by the sea.")] == ["Cafés"]


@pytest.mark.parametrize("command", INTERFACE["flags"])
def test_every_flag_and_job_is_there(command):
    flags = {name for flag in get_command(app).commands[command].params for name in flag.opts}
    assert set(INTERFACE["flags"][command].split()) <= flags
    assert (
        command in ("evaluate", "report", "search", "show") or (ROOT / f"jobs/{command.replace('-', '_')}.py").exists()
    )


def test_show_prints_the_same_fields(capsys):
    arguments = "show", RELEASED / "documents.jsonl", "--json", "--explain", "--why-not=frost", "--id=heat-pumps"
    shown = json.loads(kpe(capsys, *arguments).out)
    assert {"id", "keyphrases", "warnings", "title", "text", "why_not"} <= set(shown)
    assert {"combined_as", "base", "reasons"} <= set(shown["keyphrases"][0]["explanation"])
    assert {"phrase", "rule", "reason", "rank", "score", "explanation"} <= set(shown["why_not"][0])


def test_the_stages_keep_their_params(spark):
    from kpe_spark import ml

    params = {"inputCol": "body", "outputCol": "found", "titleCol": "head", "warningsCol": "notes", "topK": 2}
    params |= {"method": "ranker", "style": "tags", "minScore": 0.0, "tables": [str(RELEASED / "titles")]}
    params |= {"model": str(RELEASED / "model-ranker-tags"), "stopWords": ["divers"], "stopPhrases": ["fish"]}
    params |= {"vocabulary": str(ROOT / "examples" / "vocabulary.csv"), "methodSettings": {}}
    estimator = ml.KeyphraseEstimator(**params, minCount=1, maxWords=2)
    frame = spark.createDataFrame([("Heat pumps", "A heat pump warms the house.")], "head string, body string")
    [row] = estimator.fit(frame).transform(frame).collect()
    assert ([found.phrase for found in row.found], row.notes) == (["Heat pumps"], [])
    for name, members in INTERFACE["stages"].items():
        stage = getattr(ml, name)()
        assert set(members.split()) <= set(dir(stage))
        for param, value in params.items():
            suffix = param[0].upper() + param[1:]
            assert getattr(getattr(stage, f"set{suffix}")(value), f"get{suffix}")() == value
