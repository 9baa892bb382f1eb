"""What commit bf0a87b stored opens, whole, through the public interface."""

import json
import math
import shutil

import pyarrow.parquet as pq
import pytest

from kpe_spark import Extractor
from scripts.shared_data import as_table
from tests.released.samples import DOCUMENTS, RELEASED, TOP_FIVE, keywords_of
from tests.support import kpe, read_rows

GOLD = RELEASED / "documents.jsonl"


def keys_found(**keywords):
    rows = Extractor(**keywords).extract_batch(as_table(DOCUMENTS))["keyphrases"].to_pylist()
    return [[found["key"] for found in row] for row in rows]


@pytest.mark.parametrize("name", TOP_FIVE)
def test_a_model_has_three_quarters_of_its_old_top_five_in_its_top_ten(name):
    old, now = TOP_FIVE[name]["found"], keys_found(top_k=10, **keywords_of(TOP_FIVE[name]))
    kept = sum(key in keys for five, keys in zip(old, now, strict=True) for key in five)
    assert kept >= 0.75 * sum(map(len, old)) > 75


@pytest.mark.parametrize("name, documents", [("keyphrases", 31), ("keyphrases-jsonl", 6)])
def test_results_are_scored_and_reported(capsys, tmp_path, name, documents):
    result = json.loads(kpe(capsys, "evaluate", RELEASED / name, "--gold", GOLD, "--json").out)
    assert result["without_prediction"] == len(DOCUMENTS) - documents
    assert result["scores"]["all"]["pooled"]["all"]["precision"] > 30
    printed = kpe(capsys, "report", RELEASED / name, "--documents", GOLD, "-o", tmp_path / "a.html").out
    assert f"{documents} documents" in printed and "<mark>cold climates</mark>" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize("name, documents", [("idf", 31), ("ngram-counts", 5000)])
def test_a_table_gives_its_counts(name, documents):
    [df] = (row["df"] for row in pq.read_table(RELEASED / name).to_pylist() if row["ngram"] == "heat pump")
    found = Extractor("tfidf", tables=RELEASED / name).extract("It is a heat pump.")
    assert {each.key: each.score for each in found}["heat pump"] == pytest.approx(math.log((documents + 2) / (df + 1)))


def test_the_table_of_titles_gives_its_counts():
    extractor = Extractor(features="F7b", classifier="weighting", tables=RELEASED / "titles")
    found = extractor.extract("A neural network is no heat pump.")
    assert [(each.key, each.score) for each in found] == [("heat pump", 1), ("neural network", 0)]


@pytest.mark.parametrize("relatedness", ["cos", "euc", "pmi_p", "pmi_t", "pmi_c", "ngd"])
def test_the_wikipedia_tables_relate_terms(capsys, relatedness):
    flags = "--tables", RELEASED / "wikipedia", "--relatedness", relatedness, "--cluster-share=1/2"
    shown = json.loads(kpe(capsys, "show", GOLD, "--id=E02", *flags, "--explain", "--json").out)
    assert max(len(cluster["members"]) for cluster in shown["clusters"]) > 1  # unrelated terms would stand alone


def test_the_index_is_searched_and_reported(capsys, tmp_path):
    found = json.loads(kpe(capsys, "search", "cold climate", "--index", RELEASED / "index", "--json").out)
    assert [(hit["id"], hit["phrase"]) for hit in found["documents"]] == [("heat-pumps", "cold climates")]
    assert "6 documents" in kpe(capsys, "report", RELEASED / "index", "-o", tmp_path / "a.html").out
    assert "1 new, 1 changed, 4 unchanged" in (tmp_path / "a.html").read_text()


@pytest.mark.usefixtures("commands_share_spark")
def test_last_nights_command_adds_to_the_index(spark, capsys, tmp_path):
    from kpe_spark.spark import read_index

    index = shutil.copytree(RELEASED / "index", tmp_path / "index")
    before = {row.id: row for row in read_index(spark, index).collect()}
    printed = kpe(capsys, "index", GOLD, "--index", index, "--prune", "--keep-columns", "year,language").out
    assert "25 new, 0 changed, 6 unchanged" in printed
    after = {row.id: row for row in read_index(spark, index).collect()}
    assert len(before) == 6 and before.items() <= after.items()

    kpe(capsys, "export", "--index", index, "-o", tmp_path / "out", "--keep-text")
    rows = {row["id"]: row for row in read_rows(tmp_path / "out")}
    names = ("title", "text", "year", "language")
    assert all(rows[given["id"]][name] == given[name] for given in DOCUMENTS for name in names)
    expected = keys_found(style="phrases", tables=index)[-1]
    assert [found["key"] for found in rows[DOCUMENTS[-1]["id"]]["keyphrases"]][:3] == expected[:3]


@pytest.mark.usefixtures("commands_share_spark")
def test_an_emptied_file_prunes_nothing_from_the_index(capsys, tmp_path):
    index = shutil.copytree(RELEASED / "index", tmp_path / "index")
    (tmp_path / "a.jsonl").write_text(GOLD.read_text().splitlines(True)[0])
    (tmp_path / "b.jsonl").touch()
    inputs = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    with pytest.warns(UserWarning, match=r"removed nothing.*b\.jsonl"):
        printed = kpe(capsys, "index", *inputs, "--index", index, "--prune", "--keep-columns", "year,language")
    assert "5 not in the input" in printed.out


@pytest.mark.usefixtures("commands_share_spark")
def test_an_index_with_a_methods_own_settings_takes_the_same_flags(capsys, tmp_path):
    index = shutil.copytree(RELEASED / "index-exemplar", tmp_path / "index")
    command = "index", GOLD, "--index", index, "--method", "exemplar"
    assert "--window was 3 and is now 2" in kpe(capsys, *command, code=2).err
    assert "25 new, 0 changed, 6 unchanged" in kpe(capsys, *command, "--window", "3").out


@pytest.mark.usefixtures("commands_share_spark")
def test_training_goes_on_from_a_model(capsys, tmp_path):
    (labelled := tmp_path / "a.jsonl").write_text("".join(GOLD.read_text().splitlines(True)[:5]))
    kpe(capsys, "train", labelled, "-o", tmp_path / "model", "--model", RELEASED / "model-ranker-tags")
    assert "cold climat" in keys_found(model=tmp_path / "model", style="tags")[0]


@pytest.mark.each_spark
def test_saved_stages_keep_their_params_and_table(spark):
    from pyspark.ml import PipelineModel

    from kpe_spark.ml import KeyphraseEstimator

    frame = spark.createDataFrame(as_table(DOCUMENTS).to_pylist())
    rows = PipelineModel.load(str(RELEASED / "pipeline")).transform(frame).collect()
    keywords = {"style": "phrases", "top_k": 5, "stop_words": ["frost"], "tables": RELEASED / "idf"}
    expected = Extractor(**keywords).extract_batch(as_table(DOCUMENTS)).to_pylist()
    assert [(row.asDict(True)["keyphrases"], row.notes) for row in rows] == [(e["keyphrases"], []) for e in expected]

    estimator = KeyphraseEstimator.load(str(RELEASED / "estimator"))
    assert (estimator.getMethodSettings(), estimator.getMaxWords()) == ({"window": 3}, 3)
