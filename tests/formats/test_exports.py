import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kpe_spark.formats.dialects import SHARED_COLUMNS
from kpe_spark.formats.exports.bibtex import plain_text
from kpe_spark.formats.records import derived_id
from scripts.shared_data import DATA
from tests.support import kpe, needs_corpora, read, read_rejects, read_rows

pytestmark = pytest.mark.filterwarnings("ignore:The export")

TITLE, TEXT = "Peat bogs", "Peat bogs store carbon."
INVERTED = {"bogs": [1], "Peat": [0], "store": [2], "carbon.": [3]}
# Each holds the same record, and then one with a title alone.
EXPORTS = {
    "a.ris": "TY  - JOUR\nTI  - Peat bogs\nAU  - Doe, A\nAU  - Roe, B\nT2  - Mires\nPY  - 2020/03//\nKW  - peat\n"
    "KW  - carbon\nAB  - Peat bogs store\ncarbon.\nDO  - https://doi.org/10.1/a\nER  - \n\n"
    "TY  - JOUR\nTI  - Reefs\nAB  - [No abstract available]\nER  - \n",
    "a.ciw": "FN Clarivate\nVR 1.0\nPT J\nAU Doe, A\n   Roe, B\nTI Peat\n   bogs\nSO Mires\nDE peat; carbon\nID PLUS\n"
    "AB Peat bogs store carbon.\nPY 2020\nDI 10.1/a\nER\n\nPT J\nTI Reefs\nER\n\nEF",
    "a.nbib": "PMID- 7\nDP  - 2020 Mar\nTI  - Peat \n      bogs\nAB  - Peat bogs store carbon.\nFAU - Doe, A\n"
    "FAU - Roe, B\nJT  - Mires\nOT  - peat\nOT  - carbon\nMH  - Soil\n\nPMID- 8\nTI  - Reefs\n",
    "a.enw": "%0 Journal Article\n%A Doe, A\n%A Roe, B\n%T Peat bogs\n%J Mires\n%D 2020\n%K peat\ncarbon\n"
    "%X Peat bogs store carbon.\n%R 10.1/a\n\n%0 Book\n%T Reefs\n",
    "a.bib": "@string{m = {Mires}}\n@article{k,\n Title = {{Peat} bogs},\n author = {Doe, A and\n Roe, B},\n"
    ' journal = m, year = 2020, keywords = {peat, carbon}, doi = {10.1/a},\n abstract = "Peat bogs store carbon."}\n'
    "@book{k,\n title = {Reefs}}\n",
    "a.xml": "<?xml version='1.0'?>\n<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article><Journal>"
    "<Title>Mires</Title><JournalIssue><PubDate><MedlineDate>2020 Mar-Apr</MedlineDate></PubDate></JournalIssue>"
    "</Journal><ArticleTitle>Peat bogs</ArticleTitle><Abstract><AbstractText>Peat bogs store carbon.</AbstractText>"
    "<CopyrightInformation>Ours</CopyrightInformation></Abstract><AuthorList><Author><LastName>Doe</LastName>"
    "<ForeName>A</ForeName></Author><Author><LastName>Roe</LastName><ForeName>B</ForeName></Author></AuthorList>"
    "</Article><KeywordList><Keyword>peat</Keyword><Keyword>carbon</Keyword></KeywordList></MedlineCitation>"
    "</PubmedArticle>\n<PubmedBookArticle><BookDocument><PMID>8</PMID><ArticleTitle>Reefs</ArticleTitle></BookDocument>"
    "</PubmedBookArticle><DeleteCitation><PMID>9</PMID></DeleteCitation></PubmedArticleSet>",
    "a.tsv": "PT\tAU\tTI\tSO\tDE\tID\tAB\tPY\tUT\nJ\tDoe, A; Roe, B\tPeat bogs\tMires\tpeat; carbon\tPLUS\t"
    "Peat bogs store carbon.\t2020\tWOS:1\t\nJ\t\tReefs\t\t\tPLUS\t\t\tWOS:2\t\n",
    "a.csv": "Authors,Title,Year,Source title,DOI,Abstract,Author Keywords,Index Keywords,EID\n"
    '"Doe, A; Roe, B",Peat bogs,2020,Mires,10.1/a,Peat bogs store carbon.,peat; carbon,soil,e1\n'
    ",Reefs,,,,[No abstract available],,,e2\n",
}
IDS = {"a.nbib": "7", "a.xml": "7", "a.tsv": "WOS:1"}


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_columns(tmp_path, name):
    path = saved(tmp_path, name, EXPORTS[name])
    first, second = read(path, kept=SHARED_COLUMNS)
    assert (first.id, first.title, first.text) == (IDS.get(name, "10.1/a"), TITLE, TEXT)
    assert list(map(str, first.kept)) == ["2020", "Mires", "Doe, A; Roe, B", "peat; carbon"]
    assert (second.title, second.text, second.reason, any(second.kept)) == ("Reefs", "", None, False)
    assert [row.keyphrases for row in read(path, content="labelled")] == [[["peat"], ["carbon"]], []]
    assert [row.title for row in read(path, content="titles")] == [TITLE, "Reefs"]


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("saved_as, end", [("b.txt", "\r\n"), ("savedrecs", "\r"), ("b.txt.gz", "\n")])
def test_an_export_is_known_by_its_first_lines(tmp_path, name, saved_as, end):
    clean = [row[1:4] for row in read(saved(tmp_path, name, EXPORTS[name]))]
    content = ("\ufeff" + EXPORTS[name].replace("\n", end)).encode()
    (tmp_path / name).unlink()
    path = saved(tmp_path, saved_as, gzip.compress(content) if saved_as.endswith("gz") else content)
    assert [row[1:4] for row in read(path)] == [row[1:4] for row in read(tmp_path)] == clean


@pytest.mark.parametrize(
    "text",
    [
        f"A record of that format looks like the one below:\n\n{EXPORTS['a.ris']}",
        "Progress note\nPT A\nBP 120/80, and stable.\n",
        "Title, Source title, Year, DOI\nThose four fields, at least, are needed.\n",
        "@article{k,\n title={Bogs}\n}\n\nThat paper is the one that the whole field goes back to.\n",
        "PT sessions help.\nWe book them weekly.\n",
        "%0 is the name of a batch file.\nIt is often quoted.\n",
        "Authors, title, year, and DOI are what a citation needs.\n",
    ],
)
def test_prose_that_looks_like_an_export_stays_one_document(tmp_path, text):
    assert [(row.id, row.text) for row in read(saved(tmp_path, "a.txt", text))] == [("a.txt", text)]


@pytest.mark.parametrize(
    "name, content, reason",
    [
        ("a.ris", EXPORTS["a.ris"].removesuffix("ER  - \n"), "the file is cut"),
        ("a.ris", EXPORTS["a.ris"].replace("TY  - JOUR\nTI  - Reefs", "TI  - Reefs"), "lacks its first line"),
        ("a.ris", EXPORTS["a.ris"].replace("Reefs", "Récifs").encode("cp1252"), "--encoding"),
        ("a.ciw", EXPORTS["a.ciw"].replace("TI Reefs", "PY 2020"), "neither a title nor an abstract"),
        ("a.nbib", EXPORTS["a.nbib"].replace("PMID- 8", "OWN - NLM"), "lacks its first line"),
        ("a.enw", EXPORTS["a.enw"].replace("%0 Book\n", ""), "lacks its first line"),
        ("a.bib", EXPORTS["a.bib"][:-4], "is cut"),
        ("a.bib", EXPORTS["a.bib"].replace("Reefs", "Récifs").encode("cp1252"), "--encoding"),
        ("a.xml", EXPORTS["a.xml"].partition("<PMID>8")[0], "not valid XML from here on"),
    ],
    ids=range(9),
)
def test_a_bad_record_is_a_reject_of_its_own(tmp_path, name, content, reason):
    good, bad = read(saved(tmp_path, name, content))
    assert good.text == TEXT and reason in bad.reason


@pytest.mark.parametrize("name", ["a.ris", "a.nbib", "a.bib"])
def test_a_file_with_no_record_says_so(tmp_path, name):
    assert "no " in read(saved(tmp_path, name, "502 Bad Gateway"))[0].reason
    assert "--encoding" in read(saved(tmp_path, name, EXPORTS[name].encode("utf-16")))[0].reason
    assert read(tmp_path, encoding="utf-16")[0].text == TEXT


def test_openalex_in_json_and_csv(tmp_path):
    work = {"id": "W1", "display_name": TITLE, "abstract_inverted_index": INVERTED, "publication_year": 2020}
    nested = {
        "authorships": [{"author": {"display_name": name}} for name in ("A Doe", "B Roe")],
        "primary_location": {"source": {"display_name": "Mires"}},
    }
    bare = {"id": "W2", "display_name": "Reefs", "abstract_inverted_index": None, "primary_location": {"source": None}}
    saved(tmp_path, "a.json", json.dumps({"meta": {"count": 2}, "results": [work | nested, bare]}))
    header = ",".join([*work, "authorships.author.display_name", "primary_location.source.display_name"])
    index = json.dumps(INVERTED).replace('"', '""')
    saved(tmp_path, "b.csv", f'{header}\nW1,{TITLE},"{index}",2020,A Doe|B Roe,Mires\n')
    first, second, row = read(tmp_path, kept=SHARED_COLUMNS)
    assert first[1:] == row[1:] and first[1:4] == ("W1", TITLE, TEXT)
    assert first.kept == (2020, "Mires", "A Doe; B Roe", None) and second[1:3] == ("W2", "Reefs") and not second.reason
    assert [row.keyphrases for row in read(tmp_path, content="labelled")] == [[], [], []]


def test_a_files_own_column_wins_and_derived_ids_stay(tmp_path):
    [row] = read(saved(tmp_path, "a.csv", f"TI,AB,PY,year\n{TITLE},{TEXT},2020,spring\n"), kept=("year",))
    assert row.kept == ("spring",)
    table = "Authors,Title,Year,Abstract,EID\nDoe,Reefs,2020,[No abstract available],e1\n"
    assert read(saved(tmp_path, "a.csv", table))[0].id == derived_id("Reefs", "[No abstract available]")


def test_records_that_share_only_a_title_are_two(tmp_path):
    records = "".join(f"TY  - JOUR\nTI  - Editorial\nPY  - {year}\nER  - \n" for year in (2020, 2021, 2020))
    first, second, third = (row.id for row in read(saved(tmp_path, "a.ris", records)))
    assert first == third != second


def test_a_set_of_papers(tmp_path):
    def paper(number):
        titles = "<article-title>Peat<break/>bogs</article-title><subtitle>a review</subtitle>"
        front = f"<article-id pub-id-type='pmc'>{number}</article-id><title-group>{titles}</title-group>"
        return f"<article><front>{front}<pub-date><year>2020</year></pub-date></front></article>"

    saved(tmp_path, "one.xml", f"<pmc-articleset>{paper(1)}</pmc-articleset>")
    saved(tmp_path, "two.xml", f"<pmc-articleset>{paper(2)}{paper(3)}<error>Gone</error></pmc-articleset>")
    *papers, error = read(tmp_path, kept=("year",))
    assert [(row.id, row.title, row.kept) for row in papers] == [
        (id, "Peat bogs: a review", (2020,)) for id in ("one.xml", "PMC2", "PMC3")
    ]
    assert error.source.endswith("two.xml, item 3") and "<error>" in error.reason


@pytest.mark.parametrize(
    "tex, text",
    [
        (r"50% of {R\&D} cost $5 million", "50% of R&D cost $5 million"),
        (r"Schr\"{o}dinger: 50% & $5 or $6 more", "Schrödinger: 50% & $5 or $6 more"),
        (r"\emph{Apis} in {\'E}vora at $\alpha$", "Apis in Évora at α"),
        (r"\texttt{word2vec} for \mbox{COVID-19}: \href{a.html}{p} {\textless} 1", "word2vec for COVID-19: p < 1"),
        ("the {[}first] case", "the [first] case"),
    ],
)
def test_tex_is_undone_and_loses_no_words(tex, text):
    assert plain_text(tex) == text


@given(st.sampled_from(sorted(EXPORTS)), st.data())
def test_a_damaged_export_raises_nothing_and_is_never_silent(tmp_path_factory, name, data):
    content = EXPORTS[name]
    for _ in range(3):
        at = data.draw(st.integers(0, len(content)))
        piece = data.draw(st.text('\n\r {}"\\%@-,<\tERTYP0$\x0c', max_size=3))
        content = content[:at] + piece + content[at + data.draw(st.integers(0, 6)) :]
    documents = read(saved(tmp_path_factory.mktemp("damaged"), name, content))
    assert documents and not any("Error(" in (row.reason or "") for row in documents)


@pytest.mark.usefixtures("commands_share_spark")
def test_a_folder_of_mixed_downloads_needs_no_flag(tmp_path, capsys):
    (tmp_path / "in").mkdir()
    for name, content in EXPORTS.items():
        saved(tmp_path / "in", name[2:] + ".txt", content)
    kpe(capsys, "extract", tmp_path / "in", "-o", tmp_path / "out", "--keep-columns=year")
    rows, rejects = read_rows(tmp_path / "out"), read_rejects(tmp_path / "out")
    assert len(rows) + len(rejects) == 2 * len(EXPORTS) and all("repeats" in row["reason"] for row in rejects)
    assert {row["id"] for row in rows if row["year"]} == {"10.1/a", "7", "WOS:1"}


@needs_corpora
def test_real_exports_lose_no_record():
    counts = {"pubmed.nbib": 12, "pubmed.xml": 1, "scopus.bib": 65, "scopus.csv": 5, "scopus.ris": 43, "wos.bib": 40}
    counts |= {"wos.ris": 50, "wos-plain.txt": 25, "wos-tab.txt": 13, "openalex.csv": 8, "openalex-works.json": 2}
    for name, count in counts.items():
        documents = read(DATA / "exports" / name, kept=("year",))
        assert [bool(row.title and row.kept[0]) for row in documents] == [True] * count


@pytest.mark.parametrize("name", ["a.ris", "a.ciw", "a.nbib", "a.enw"])
def test_tags_that_a_word_processor_has_changed_are_tags(tmp_path, name):
    content = EXPORTS[name].replace("- ", "\u2013 ").replace(" ", "\u00a0")
    assert read(saved(tmp_path, "a.txt", content))[0].text.split() == TEXT.split()


def test_an_empty_export_among_others_gets_a_warning(tmp_path):
    saved(tmp_path, "a.ris", EXPORTS["a.ris"])
    saved(tmp_path, "b.ris", "")
    with pytest.warns(UserWarning, match=r"empty: 1, such as .*b\.ris"):
        read(tmp_path)


def test_what_only_resembles_an_export_names_the_remedy(tmp_path):
    [row] = read(saved(tmp_path, "a.csv", "id,title,year,authors,doi,summary\n1,Bogs,2020,Doe,,Bogs grow.\n"))
    assert "--text-column" in row.reason
    for content in ("RT Journal Article\nT1 Bogs\n", "<1>\nVN  - Ovid Technologies\nTI  - Bogs\n"):
        assert "export it as RIS" in read(saved(tmp_path, "a.txt", content))[0].reason
