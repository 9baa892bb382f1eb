"""Each small file in tests/data/files shows one way in which documents were lost or misread."""

import pytest

from kpe_spark import Extractor
from scripts.shared_data import ROOT
from tests.support import read, read_jsonl

FILES = ROOT / "tests" / "data" / "files"
CASES = read_jsonl(FILES / "expected.jsonl")
PUMPS = "Heat pumps store thermal energy"

# For each record, its text or part of the reason for its reject, after a "!".
OUTCOMES = {
    "wrap.json": [PUMPS, "Wind"],
    "wrap2.json": ["!['items', 'authors']"],
    "wrap3.json": [PUMPS],
    "short.csv": ["Heat pumps store", "!2 cells", "ok"],
    "cut.csv": [PUMPS, "!it is cut"],
    "quotes.csv": ["!a quote", "Wind farms grow", "Solar panels shine", 'A disk of 3.5"', "Peat bogs"],
    "bsl.csv": ['He said "heat pumps" work, mostly', 'ends "x"'],
    "u16nobom.txt": ["!--encoding"],
    "zero.txt": ["!no text"],
    "emptymain.html": [PUMPS],
    "unclosed.html": [PUMPS],
    "two.html": [f"first\n\n{PUMPS}"],
    "id_dec.parquet": [PUMPS],
    "id_uuid.parquet": [PUMPS],
    "odd_titles.jsonl": ["Peat bogs store carbon.", "Divers map the coral reef."],
    "savedrecs.txt": ["Peat bogs store carbon.", "Divers map the coral reef."],
    "scopus_no_doi.csv": ["Peat bogs store carbon.", "Divers map the coral reef."],
    "ovid.txt": [
        "Sleep apnoea is common in shift workers. Screening finds sleep apnoea early.",
        "Vitamin D did not prevent falls in care homes.",
    ],
    "endnote.txt": ["Beaver dams slow flood peaks.", "Hedge planting shelters livestock."],
    "wos-from-excel.csv": ["Soil crusts resist wind erosion.", "Fog nets supply drinking water."],
    "wos-wrapped.txt": ["Network centrality ranks ports."],
    "scopus-titles-only.csv": ["", ""],
}


@pytest.mark.filterwarnings("ignore:The export")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_case_has_its_outcome(case):
    documents = read(FILES / case["file"])
    if "must" in case or "never" in case:
        [document] = documents
        phrases = {found.phrase.lower() for found in Extractor().extract(document.text, title=document.title)}
        assert {phrase.lower() for phrase in case.get("must", ())} <= phrases
        assert not {phrase.lower() for phrase in case.get("never", ())} & phrases
        return
    for document, outcome in zip(documents, OUTCOMES[case["file"]], strict=True):
        assert outcome[1:] in document.reason if outcome.startswith("!") else document.text == outcome


@pytest.mark.parametrize(
    "name, ids",
    [
        ("id_dec.parquet", ["12"]),
        ("id_uuid.parquet", ["399733d0-7820-47c6-a667-f965b8f15046"]),
        ("wos-from-excel.csv", ["WOS:000000000000001", "WOS:000000000000002"]),
        ("scopus_no_doi.csv", ["10.1/a", "adfd2cf3d3de0ac3"]),
        ("savedrecs.txt", ["bcb7caa91b4f4119", "adfd2cf3d3de0ac3"]),
    ],
)
def test_ids_are_the_files_own_or_follow_the_content(name, ids):
    assert [document.id for document in read(FILES / name)] == ids


def test_wrapped_fields_and_tex_are_undone():
    [wrapped] = read(FILES / "wos-wrapped.txt", content="labelled")
    assert wrapped.title == "Ranking ports by shipping routes"
    assert wrapped.keyphrases == [["Port ranking"], ["Network centrality"], ["Shipping routes"]]
    [tex] = read(FILES / "accents.bib", content="labelled")
    assert (tex.title, tex.keyphrases) == (
        "The Poincaré map of a dripping tap",
        [["Poincaré map"], ["period doubling"]],
    )


def test_an_export_with_no_abstracts_gives_one_warning(tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_bytes((FILES / "scopus-titles-only.csv").read_bytes())
    with pytest.warns(UserWarning, match=r"a\.csv has no abstracts") as caught:
        read(tmp_path)
    assert len(caught) == 1
