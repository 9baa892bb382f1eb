"""Commits before bf0a87b wrote the samples in data/stored/v1, which must open too. They are never edited."""

import json
import math

import pytest

from kpe_spark import Extractor
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import FORMAT_VERSIONS
from kpe_spark.tables.ngram_table import load_table
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.analysis import phrase_keys
from kpe_spark.text.keys import hash_texts
from kpe_spark.training.evaluation import evaluate_files
from scripts.shared_data import ENGLISH, as_table
from tests.support import ABSTRACTS, CORPUS, STORED, read_rows

V1 = STORED / "v1"  # made from examples/corpus/abstracts.jsonl


def test_every_current_format_has_a_sample():
    found = [
        json.loads(file.read_text())
        for name in ("_manifest.json", "manifests/*")
        for file in STORED.glob(f"*/*/{name}")
    ]
    saved = (json.loads(file.read_text()) for file in STORED.glob("*/*/metadata/part-*"))
    found += [metadata["kpe"] | {"kind": "stage"} for metadata in saved if "kpe" in metadata]
    assert {(manifest["kind"], manifest["format_version"]) for manifest in found} >= set(FORMAT_VERSIONS.items())


@pytest.mark.parametrize("kind, key, df", [("idf", "rais", 4), ("titles", "heat pump", 1)])
def test_tables(kind, key, df):
    table = load_table(Location.of(V1 / kind))
    assert (table.kind, table.documents, table.df[hash_texts([key])].tolist()) == (kind, 10, [df])


def test_a_ranker_still_finds_what_it_found():
    extractor = Extractor(top_k=8, tables=[V1 / "idf", V1 / "titles"], model=V1 / "ranker")
    now = extractor.extract_batch(as_table(ABSTRACTS)).sort_by("id").to_pylist()
    for stored, row in zip(read_rows(V1 / "keyphrases"), now, strict=True):
        assert {found["key"] for found in stored["keyphrases"]} <= {found["key"] for found in row["keyphrases"]}


def test_a_kim_kan_model_with_ngram_counts():
    extractor = Extractor(top_k=2, tables=[V1 / "ngram-counts", V1 / "idf", V1 / "titles"], model=V1 / "kim-kan")
    found = extractor.extract(ABSTRACTS[0]["text"], ABSTRACTS[0]["title"])
    assert {keyphrase.key for keyphrase in found} <= set(phrase_keys(ABSTRACTS[0]["keyphrases"], ENGLISH))
    assert load_table(Location.of(V1 / "ngram-counts")).df[hash_texts(["heat pump"])].tolist() == [40]


def test_a_hulth_model():
    found = Extractor(top_k=2, model=V1 / "hulth").extract(ABSTRACTS[0]["text"], ABSTRACTS[0]["title"])
    assert {keyphrase.key for keyphrase in found} & set(phrase_keys(ABSTRACTS[0]["keyphrases"], ENGLISH))


def test_wikipedia_tables():
    folder = Statistics.load([V1 / "wikipedia"], ENGLISH).wikipedia
    terms = hash_texts(["heat", "pump"])
    for measure in ("pmi_p", "pmi_c"):  # both are in one abstract of the ten
        assert folder.load(measure).measure(measure, terms, [0], [1]) == pytest.approx(math.log2(10))
    assert folder.frequent_words().rate(terms).min() > 1


def test_results():
    result = evaluate_files(
        V1 / "keyphrases", Inputs.find([CORPUS / "abstracts.jsonl"], Columns(content="labelled")), ENGLISH
    )
    assert result.without_prediction == 0 and result.scores["all"]["pooled"]["all"]["precision"] > 90
