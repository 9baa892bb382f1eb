import json

import pytest

from kpe_spark import Extractor, InputError, SettingsError
from kpe_spark.tables.ngram_table import bundled_table
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.keys import hash_texts
from scripts.shared_data import ENGLISH
from tests.support import write_table

KEYS = hash_texts(["network", "zorblat"])


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "idf", {"network": 3, "zorblat": 90}, documents=100)


def edit_manifest(folder, **changes):
    path = folder / "_manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_table_moves_the_bundled_counts_by_its_evidence(tmp_path):
    network = Statistics().scaled_df("idf", ENGLISH, KEYS)[0]
    hundredth = bundled_table(ENGLISH.background.idf).postings // 100

    def scaled(name, count, **query):
        folder = write_table(tmp_path / name, {"network": count}, documents=10_000, postings=hundredth)
        return Statistics.load([folder], ENGLISH).scaled_df("idf", ENGLISH, KEYS, **query)

    assert scaled("as-expected", round(network / 100) + 1) == pytest.approx([network, 0], rel=0.01)
    assert 1.5 * network < scaled("commoner", round(network))[0] < 2.5 * network
    assert 0.5 * network < scaled("rarer", 2)[0] < 0.8 * network
    assert scaled("too-long-to-be-listed", 2, words=6)[0] == network


def test_large_tables_with_the_same_rates_give_the_same_values(tmp_path):
    def scaled(times):
        df = {"network": 1000 * times}
        folder = write_table(
            tmp_path / str(times), df, 10**5 * times, postings=bundled_table(ENGLISH.background.idf).postings * times
        )
        return Statistics.load([folder], ENGLISH).scaled_df("idf", ENGLISH, KEYS)

    assert scaled(10)[0] == pytest.approx(scaled(1000)[0], rel=0.001)


def test_an_older_tokeniser_loads_with_a_warning(table):
    edit_manifest(table, fingerprints={"tokeniser": "english-0"})
    with pytest.warns(UserWarning, match="english-0"):
        assert Statistics.load([table], ENGLISH).table("idf", ENGLISH).df[KEYS].tolist() == [3, 90]


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda table: (table / "_manifest.json").unlink(), "not a finished output"),
        (lambda table: (table / "_manifest.json").write_text("{"), "damaged"),
        (lambda table: (table / "part-0.parquet").unlink(), "0 of 2 n-grams"),
        (lambda table: (table / "part-0.parquet").write_text("PAR1"), "damaged"),
        (lambda table: edit_manifest(table, format_version=99), "newer release"),
        (lambda table: edit_manifest(table, kind="model"), "kind 'model'"),
    ],
)
def test_an_unusable_table_names_the_cause(table, damage, message):
    damage(table)
    with pytest.raises(InputError, match=message):
        Extractor(tables=table)


def test_two_tables_of_one_kind_are_refused(table):
    with pytest.raises(SettingsError, match="Two 'idf' tables"):
        Extractor(tables=[table, table])
