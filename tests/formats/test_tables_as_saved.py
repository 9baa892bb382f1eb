import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kpe_spark import InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.delimited import delimited_rows
from kpe_spark.formats.records import NOT_DECODED
from tests.support import read

ADVICE = "; name it with --text-column"
ROWS = [("1", "Café", 'One, "two";\nthree'), ("2", "", "Four")]


def saved(header=("id", "title", "text"), **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows([header, *ROWS])
    return file.getvalue()


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.csv", saved()),
        ("a.CSV.gz", saved()),
        ("a.tsv", saved(delimiter="\t")),
        ("semicolons.csv", "\ufeff" + saved(delimiter=";")),
        ("all-quoted.csv", saved(quoting=csv.QUOTE_ALL, lineterminator="\r")),
        ("excel.csv", "sep=;\r\n" + saved(delimiter=";")),
        ("titled.csv", "Abstract\n\nExported 2024, all rows,\n" + saved() + "\n,,\n  \n"),
        ("names.csv", saved((" Doc ID", "TITLE ", "Full Text"))),
        ("spaces.csv", saved().replace("id,title,text", "id, title, text,")),
    ],
    ids=lambda value: value[:20],
)
def test_each_gives_the_clean_files_result(tmp_path, name, content):
    (tmp_path / name).write_bytes((gzip.compress if name.endswith(".gz") else bytes)(content.encode()))
    assert [(row.id, row.title, row.text, row.reason) for row in read(tmp_path)] == [(*row, None) for row in ROWS]


@pytest.mark.parametrize(
    "line, reason",
    [
        (b'2,"never closed', "a quote is out of place"),
        (b"2,an unquoted, comma", "3 cells and the header 2"),
        (b"2,caf\xe9", "--encoding"),
        (b"2", "1 cells and the header 2; it is cut"),
    ],
)
@pytest.mark.parametrize("last", [b"4,plain", b'4,"quoted"'])
def test_a_bad_row_is_one_reject_and_swallows_no_other(tmp_path, line, reason, last):
    (tmp_path / "a.csv").write_bytes(b'id,text\n1,"two\nlines"\n' + line + b"\n3,x\n" + last)
    first, bad, *rest = read(tmp_path)
    assert [(row.id, row.reason) for row in (first, *rest)] == [("1", None), ("3", None), ("4", None)]
    assert bad.source.endswith("a.csv, line 4") and reason in bad.reason
    assert rest[-1].source.endswith("line 6")


def test_tabs_with_no_quoting_and_a_single_column(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\n1\t"Hello" she said\n2\t"Open\n3\tA pipe of 5"\n')
    (tmp_path / "b.csv").write_text("Abstract\nHeat, and pumps\n")
    assert [row.text for row in read(tmp_path)] == ['"Hello" she said', '"Open', 'A pipe of 5"', "Heat, and pumps"]


def test_derived_ids_follow_the_content(tmp_path):
    (tmp_path / "a.csv").write_text("text,year\nOne,1\nTwo,2\n")
    (tmp_path / "b.jsonl").write_text('{"body": "Two"}\n{"body": "One"}\n')
    one, two, *again = (row.id for row in read(tmp_path))
    assert one != two and again == [two, one]


@pytest.mark.parametrize("cell", ['"heat pump; peat;"', "\"['heat pump', 'peat']\""])
def test_labels_in_a_cell(tmp_path, cell):
    (tmp_path / "a.csv").write_text(f"text,Keywords\nx,{cell}\n")
    assert read(tmp_path, content="labelled")[0].keyphrases == [["heat pump"], ["peat"]]


def test_ambiguous_columns_are_listed_with_the_flag(tmp_path):
    (tmp_path / "a.csv").write_text("id,Abstract,Body\n1,x,y\n")
    with pytest.raises(InputError, match=r"\['Abstract', 'Body'\]; name it with --text-column"):
        read(tmp_path)
    assert read(tmp_path, text="body")[0].text == "y"


@pytest.mark.parametrize(
    "content, reason",
    [
        ("Report\nid,notes\n1,x\n", "no column 'text' among ['id', 'notes']" + ADVICE),
        ("id,text,text\n1,x,y\n", "two columns are named 'text'"),
        ("t\udcffext,t\udcffext\n", "two columns are named 't\\udcffext'"),
        ("Title,DOI,Type\nA,1,Article\nB,2,Review\n", "no column 'text' among ['Title', 'DOI', 'Type']" + ADVICE),
        ("Name;Type\nA;Article\nB;Review\n", "no column 'text' among ['Name', 'Type']" + ADVICE),
        ("\udcff\udcfei\0d\0\t\0t\0e\0x\0t\0\n\0", NOT_DECODED),
        ("", "the file is empty"),
    ],
)
def test_a_file_with_no_usable_header_says_why(tmp_path, content, reason):
    (tmp_path / "a.csv").write_text(content, errors="surrogateescape")
    assert [row.reason for row in read(tmp_path)] == [reason]


@given(st.lists(st.text('ab,;\t"\n\r é', min_size=1).map("x{}".format), max_size=6), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(texts, delimiter):
    file = io.StringIO(newline="")
    csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    file.seek(0)
    assert [row["text"] for _, row in delimited_rows("", file, Columns())] == texts


@given(st.lists(st.text('a,"', max_size=6), max_size=8))
def test_every_line_is_in_a_row_or_a_reject(tails):
    lines = ["id,text\n", *(f"#{number},{tail}\n" for number, tail in enumerate(tails))]
    found = list(delimited_rows("f", iter(lines), Columns()))
    starts = [int(source.rpartition(" ")[2]) for source, _ in found]
    assert starts == sorted(set(starts)) and starts[:1] == [2][: len(tails)]
    for start, end, (_, row) in zip(starts, [*starts[1:], len(lines) + 1], found, strict=False):
        assert not isinstance(row, dict) or "".join(row.values()).count("#") == end - start


def test_open_quotes_are_not_each_followed_to_the_end(monkeypatch):
    parsed, reader = [], csv.reader
    monkeypatch.setattr(csv, "reader", lambda lines, **how: reader((parsed.append(it) or it for it in lines), **how))
    lines = ["id\ttitle\ttext\n", *['1\ta"\t"b\n'] * 1000]
    assert [row["text"] for _, row in delimited_rows("f", iter(lines), Columns())] == ['"b'] * 1000
    assert len(parsed) < 5 * len(lines)


def test_a_cell_of_several_lines_with_commas_is_one_cell(tmp_path):
    text = "Bogs store carbon.\nReefs, dams, and weirs do not.\n\n1, 2, 3"
    (tmp_path / "a.csv").write_text(f'id,title,text\n1,A,"{text}"\n')
    assert [row.text for row in read(tmp_path)] == [text]
    (tmp_path / "a.csv").write_text('text,a,b,c\n"Bogs, reefs, dams\nand weirs",1,2,3\n')
    assert [row.text for row in read(tmp_path)] == ["Bogs, reefs, dams\nand weirs"]
    (tmp_path / "a.csv").write_text('id,text\n2,"Total:\n1,500 units\n2,300 returns"\n')
    assert [row.id for row in read(tmp_path)] == ["2"]
