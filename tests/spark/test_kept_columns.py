from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kpe_spark import InputError, SettingsError
from kpe_spark.cli.options import with_kept
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.spark.extract import run_extract
from kpe_spark.store.output import Output
from tests.support import pipeline_of, read_rows, write_jsonl


def kept(spark, folder, names):
    inputs = Inputs.find([folder], Columns(kept=tuple(names)))
    run_extract(spark, inputs, Output.checked(folder / "out", False, []), pipeline_of("tfidf", 1))
    return {name: [row[name] for row in read_rows(folder / "out")] for name in names}


@pytest.mark.each_spark
def test_parquet_columns_keep_their_types(spark, tmp_path):
    own = {
        "source": ["a", None],
        "Pub. Date": [date(2020, 1, 2), None],
        "seen": [datetime(2020, 1, 2, 3), None],
        "zoned": [datetime(2020, 1, 2, 3, tzinfo=UTC), None],
        "price": [Decimal("1.50"), None],
        "authors": [[{"name": "A"}], []],
        "digest": [b"\xff", b""],
    }
    odd = {"kind": pa.array(["x", "y"]).dictionary_encode(), "small": pa.array([1, 2], pa.uint8())}
    odd["notes"] = pa.array([[("a", 1)], None], pa.map_(pa.string(), pa.int64()))
    pq.write_table(pa.table({"id": [1, 2], "text": ["Bogs", "Pumps"], **own, **odd}), tmp_path / "a.parquet")
    assert kept(spark, tmp_path, [*own, *odd]) == own | {
        "kind": ["x", "y"],
        "small": [1, 2],
        "notes": [[("a", 1)], None],
    }


@pytest.mark.each_spark
def test_other_columns_get_the_type_that_fits_all_their_values(spark, tmp_path):
    first = {"year": 2020, "size": 1, "open": True, "tags": ['a"', "é"], "mixed": {"a": 1}, "code": 10**20}
    second = {"Year": 2021, "size": 0.1, "open": False, "tags": [], "mixed": "é\n"}
    write_jsonl(tmp_path / "a.jsonl", [{"id": 1, "text": "Bogs", **first}, {"id": 2, "text": "Pumps", **second}, {}])
    (tmp_path / "b.csv").write_text("id,text,code\n3,Kilns,007\n")
    (tmp_path / "c.txt").write_text("Reefs")
    assert kept(spark, tmp_path, first) == {
        "year": [2020, 2021, None, None],
        "size": [1.0, 0.1, None, None],
        "open": [True, False, None, None],
        "tags": [['a"', "é"], [], None, None],
        "mixed": ['{"a":1}', "é\n", None, None],
        "code": [str(10**20), None, "007", None],
    }


def test_a_name_that_is_absent_or_taken_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"--keep-columns: there is no column 'yaer' among \['text', 'year'\]"):
        Inputs.find([write_jsonl(tmp_path / "a.jsonl", [{"text": "x", "year": 1}])], Columns(kept=("yaer",)))
    for columns, name in ((Columns(), "Keyphrases"), (Columns(id="doi"), "id")):
        with pytest.raises(SettingsError, match="of its own"):
            with_kept(columns, [name], False)
    assert with_kept(Columns(), ["id, year", "title"], True).kept == ("year",)
