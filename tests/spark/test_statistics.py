import gzip

import pyarrow.parquet as pq
import pytest

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.spark.statistics import run_build_table
from kpe_spark.store.output import Output
from kpe_spark.tables.ngram_table import Counting
from kpe_spark.tables.statistics import Statistics
from scripts.shared_data import DATA, ENGLISH
from tests.support import needs_corpora, read_rejects, write_jsonl


def table_rows(folder):
    return {row["ngram"]: (row["n"], row["df"], row["tf"]) for row in pq.read_table(folder).to_pylist()}


@pytest.mark.parametrize("partitions", [1, 3])
def test_idf_counts_worked_out_on_paper(spark, tmp_path, partitions):
    documents = [
        {"id": "a", "title": "Heat pumps", "text": "A heat pump is a pump."},
        {"id": "b", "text": "The heat-pump is loud. Quality of service is low."},
        {"id": "c", "text": "Heat. Pumps."},
        {"id": "d", "text": "Quality of service."},
        {"id": "e"},
    ]
    inputs = Inputs.find([write_jsonl(tmp_path / "in.jsonl", documents)])
    manifest = run_build_table(
        spark, inputs, Output.checked(tmp_path / "idf", False, []), Counting(ENGLISH, 2, 5), partitions
    )
    assert table_rows(tmp_path / "idf") == {
        "heat": (1, 2, 3),
        "pump": (1, 2, 4),
        "heat pump": (2, 2, 3),
        "qualiti": (1, 2, 2),
        "servic": (1, 2, 2),
        "qualiti of servic": (3, 2, 2),
    }
    # The postings include "loud" and "low", which are pruned.
    assert manifest["counts"] == {"read": 5, "written": 4, "rejected": 1, "ngrams": 6, "postings": 10}
    assert [row["id"] for row in read_rejects(tmp_path / "idf")] == ["e"]
    assert Statistics.load([tmp_path / "idf"], ENGLISH).table("idf", ENGLISH).documents == 4


def test_titles_from_lines(spark, tmp_path):
    (tmp_path / "titles.txt").write_text("Tidal Power Plants\nTidal power\n")
    inputs = Inputs.find([tmp_path / "titles.txt"], Columns(content="titles"))
    manifest = run_build_table(spark, inputs, Output.checked(tmp_path / "titles", False, []), Counting(ENGLISH, 1, 2))
    assert manifest["kind"] == "titles"
    assert table_rows(tmp_path / "titles") == {
        "tidal": (1, 2, 2),
        "power": (1, 2, 2),
        "plant": (1, 1, 1),
        "tidal power": (2, 2, 2),
        "power plant": (2, 1, 1),
    }


def test_a_table_with_every_ngram_pruned_loads(spark, tmp_path):
    inputs = Inputs.find([write_jsonl(tmp_path / "in.jsonl", [{"id": "a", "text": "Saffron"}])])
    run_build_table(spark, inputs, Output.checked(tmp_path / "idf", False, []), Counting(ENGLISH, 2, 5))
    assert len(Statistics.load([tmp_path / "idf"], ENGLISH).table("idf", ENGLISH).df) == 0


@pytest.mark.each_spark
def test_a_web_1t_folder(spark, tmp_path):
    words = "Pumps\t30\npump\t70\nthe\t9000\n<S>\t800\nheat\t500\nrare\t1\n"
    files = {
        "1gms/vocab.gz": words,
        "1gms/vocab_cs.gz": words,
        "1gms/total": "10401\n",
        "2gms/2gm.idx": "2gm-0000.gz\t<S> heat\n",
        "2gms/2gm-0000.gz": "<S> heat\t50\nheat pump\t40\nthe pump\t60\nheat pump\tmany\n",
        "3gms/3gm-0000.gz": "quality of service\t45\nagent 's goal\t41\nheat - pump\t2\nheat . Pump\t5\n",
    }
    for name, content in files.items():
        path = tmp_path / "web" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content.encode()) if name.endswith(".gz") else content.encode())
    inputs = Inputs.of_counts([tmp_path / "web"])
    assert inputs.are_counts()
    manifest = run_build_table(spark, inputs, Output.checked(tmp_path / "counts", False, []), Counting(ENGLISH, 2, 5))
    assert table_rows(tmp_path / "counts") == {
        "pump": (1, 100, 100),
        "heat": (1, 500, 500),
        "heat pump": (2, 42, 42),
        "qualiti of servic": (3, 45, 45),
        "agent goal": (2, 41, 41),
    }
    assert [manifest["counts"][name] for name in ("read", "written", "rejected")] == [14, 13, 1]
    assert read_rejects(tmp_path / "counts")[0]["source"].endswith("2gm-0000.gz, line 4")
    assert Statistics.load([tmp_path / "counts"], ENGLISH).table("ngram-counts", ENGLISH).documents == 500


@needs_corpora
def test_real_google_books_counts(spark, tmp_path):
    path = DATA / "ngrams" / "google-books-1gram-q.tsv"
    rows = [line.split("\t") for line in path.read_text().splitlines()]
    rows = [row for row in rows if row[0].lower() in ("quantity", "quantities")]
    manifest = run_build_table(
        spark, Inputs.of_counts([path]), Output.checked(tmp_path / "counts", False, []), Counting(ENGLISH, 2, 5)
    )
    assert manifest["counts"]["rejected"] == 0
    assert table_rows(tmp_path / "counts")["quantiti"] == (1, *(sum(int(row[at]) for row in rows) for at in (3, 2)))
