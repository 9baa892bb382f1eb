import json

import pytest

from kpe_spark import SettingsError
from kpe_spark.cli import main
from kpe_spark.collection.search import search
from scripts.shared_data import ENGLISH
from tests.collection.indexes import publish
from tests.support import STORED


@pytest.fixture
def snapshot(tmp_path):
    common = {f"other-{number}": {"cost": 0.5} for number in range(20)}
    publish(tmp_path, common | {"gone": {"heat pump": 0.9}, "changed": {"heat pump": 0.9}, "empty": {}})
    documents = {
        "weak": {"Heat-Pump": 0.2, "cost": 0.9, "defrosting": 0.1},
        "strong": {"heat pumps": 0.6, "cost": 0.9, "defrosting": 0.1, "pump": 0.5},
        "turned": {"pumping of heat": 0.4},
        "longer": {"air-source heat pump": 0.99},
        "lookalike": {"wheat pump": 0.9, "heat pumpkin": 0.9},
        "changed": {"boilers": 0.5},
    }
    return publish(tmp_path, documents, removed=["gone"])


@pytest.mark.parametrize("query", ["heat pump", "HEAT-PUMPS", '"heat pump\'s"', " heat\npumps? "])
def test_variants_rank_before_longer_phrases(snapshot, query):
    found = search(snapshot, query, ENGLISH)
    assert [(hit.id, hit.exact) for hit in found.documents] == [
        ("strong", True),
        ("turned", True),
        ("weak", True),
        ("longer", False),
    ]


def test_related_phrases_are_those_particular_to_the_matches(snapshot):
    found = search(snapshot, "heat pump", ENGLISH, limit=3)
    assert (found.matches, len(found.documents)) == (4, 3)
    related = [(other.phrase, other.documents) for other in found.related]
    assert related == [("defrosting", 2), ("air-source heat pump", 1), ("cost", 2)]


def test_a_query_is_only_text(snapshot):
    assert [search(snapshot, query, ENGLISH).matches for query in ("h.*", "%a", "zebra", "\udcff a")] == [0] * 4
    with pytest.raises(SettingsError, match="has no word"):
        search(snapshot, " ?- ", ENGLISH)


def test_the_command_on_an_index_in_format_1(capsys):
    for flags in ([], ["--json"]):
        with pytest.raises(SystemExit, match="0"):
            main(["search", "peat", "bog", "--index", str(STORED / "v1" / "index"), *flags])
    text, brace, rest = capsys.readouterr().out.partition("{")
    [hit] = json.loads(brace + rest)["documents"]
    assert "peat bogs" in hit["phrase"].lower() and f"1. {hit['score']:.2f}  {hit['id']}" in text
