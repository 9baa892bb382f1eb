import pyarrow.parquet as pq
import pytest

from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.records import Columns
from kpe_spark.output import Output
from kpe_spark.spark.statistics import run_build_table
from kpe_spark.tables.statistics import Statistics
from tests.support import read_rejects, write_jsonl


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
    manifest = run_build_table(spark, inputs, Output.checked(tmp_path / "idf", False, []), 2, 5, partitions)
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
    assert Statistics.load([tmp_path / "idf"]).table("idf").documents == 4


def test_titles_from_lines(spark, tmp_path):
    (tmp_path / "titles.txt").write_text("Tidal Power Plants\nTidal power\n")
    inputs = Inputs.find([tmp_path / "titles.txt"], Columns(content="titles"))
    manifest = run_build_table(spark, inputs, Output.checked(tmp_path / "titles", False, []), 1, 2)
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
    run_build_table(spark, inputs, Output.checked(tmp_path / "idf", False, []), 2, 5)
    assert len(Statistics.load([tmp_path / "idf"]).table("idf").df) == 0
