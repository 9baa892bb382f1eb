import bz2
import gzip
import json
import lzma
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kpe_spark import InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.lines import line_ranges
from kpe_spark.formats.listing import list_files
from kpe_spark.formats.readers import read_documents
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH
from tests.support import read, write_jsonl

RECORDS = [{"id": f"d{number}", "title": "Café", "text": f"Text {number}\u2028é"} for number in range(2000)]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS).encode()


def as_records(documents):
    return [{"id": document.id, "title": document.title, "text": document.text} for document in documents]


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.jsonl", LINES),
        ("a.JSONL.GZ", gzip.compress(LINES[:999]) + gzip.compress(LINES[999:])),
        ("a.jsonl.bz2", bz2.compress(LINES)),
        ("a.ndjson.xz", lzma.compress(LINES)),
        ("a.json.zst", pa.compress(LINES, "zstd", asbytes=True)),
        ("array.json", b"\xef\xbb\xbf" + json.dumps(RECORDS, indent=2).encode()),
        ("array.json.gz", gzip.compress(json.dumps(RECORDS).encode())),
        ("windows.jsonl", b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n\r\n")),
        ("unterminated.jsonl", LINES.rstrip()),
        ("capitals.jsonl", LINES.replace(b'"text"', b'"Text"').replace(b'"id"', b'"ID"')),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_json_lines_as_they_are_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert as_records(read(tmp_path)) == RECORDS


@pytest.mark.parametrize(
    "line, reason",
    [
        (b'{"id": "b", "text": "cut', "not valid JSON"),
        (b'{"id": "b", "text": "x"} {"id": "c", "text": "y"}', "Extra data"),
        (b'["b", "x"]', "not an object"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"id": "b", "text": "caf\xe9"}', "not valid UTF-8"),
        (b'{"id": "b", "text": "\\ud83c"}', "not valid UTF-8"),
        (b'{"id": "b", "notes": "x"}', "no column 'text' among ['id', 'notes']; name it with --text-column"),
        (b'{"id": "b", "body": "x", "abstract": "y"}', "any of the columns ['body', 'abstract']; name it with --text"),
        (b'{"id": "b", "text": null}', "the text is null"),
        (b'{"id": "b", "text": ["x"]}', "the text is list"),
        (b'{"id": ["b"], "text": "x"}', "the id is list"),
        (b'{"id": "b", "text": "' + b"x" * (MAX_DOCUMENT_LENGTH + 1) + b'"}', "longer than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_a_reject_and_its_neighbours_are_read(tmp_path, line, reason):
    path = tmp_path / "a.jsonl"
    path.write_bytes(b'{"id": 1, "text": "x"}\n' + line + b'\n{"id": 3.0, "text": "z"}\n')
    first, bad, last = read(path)
    assert (first.id, first.reason, last.id, last.reason) == ("1", None, "3", None)
    assert bad.source == f"{path}, line 2" and reason in bad.reason


@pytest.mark.parametrize("suffix, compress", [("gz", gzip.compress), ("xz", lzma.compress)])
def test_a_truncated_file_gives_what_it_has_and_a_reject(tmp_path, suffix, compress):
    (tmp_path / f"a.jsonl.{suffix}").write_bytes(compress(LINES)[:-200])
    *documents, reject = read(tmp_path)
    assert documents and as_records(documents) == RECORDS[: len(documents)]
    assert "the rest of the file cannot be read" in reject.reason


@pytest.mark.parametrize("size", [LINES.index(b"\n") + 1, 777, 5000])
def test_byte_ranges_hold_each_line_once(tmp_path, monkeypatch, size):
    monkeypatch.setattr("kpe_spark.formats.lines.SPLIT_BYTES", size)
    (tmp_path / "a.jsonl").write_bytes(LINES)
    pieces = line_ranges(list_files([tmp_path])[0], 0)
    assert len(pieces) > 10
    assert as_records(document for piece in pieces for document in read_documents(piece, Columns())) == RECORDS


def test_a_folder_of_text_files(tmp_path):
    (tmp_path / "sub [1]").mkdir()
    contents = {
        "_notes.txt": b"a",
        "empty.txt": b"",
        "sub [1]/a:b.TXT": b"\xef\xbb\xbfline\r\n",
        "latin.txt": b"caf\xe9",
    }
    for name, content in (contents | {".DS_Store": b"", "._notes.txt": b"", "_SUCCESS": b"", "photo.png": b""}).items():
        (tmp_path / name).write_bytes(content)
    found = read(tmp_path)
    texts = {document.id: document.text for document in found if not document.reason}
    assert texts == {"_notes.txt": "a", "empty.txt": "", "sub [1]/a:b.TXT": "line\r\n"}
    rejects = [(document.source, document.reason.split(":")[0].split(",")[0]) for document in found if document.reason]
    assert rejects == [
        (f"{tmp_path}/latin.txt", "not valid UTF-8"),
        (f"{tmp_path}/photo.png", "not of a type that kpe reads"),
    ]


def test_parquet_with_named_columns(tmp_path):
    pq.write_table(pa.table({"key": [7], "name": ["Title"], "body": ["Text"]}), tmp_path / "a.parquet")
    assert as_records(read(tmp_path, id="key", title="name", text="body")) == [
        {"id": "7", "title": "Title", "text": "Text"}
    ]


def test_titles_are_lines_or_a_column(tmp_path):
    (tmp_path / "a.txt").write_text("One\n\nTwo\n")
    write_jsonl(tmp_path / "b.jsonl", [{"title": "Three"}])
    assert [document.title.strip() for document in read(tmp_path, content="titles")] == ["One", "Two", "Three"]


def test_labels_are_phrases_or_lists_of_their_forms(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"id": "a", "text": "x", "keyphrases": ["one", ["two", "2"], "", None]}])
    assert read(path, content="labelled")[0].keyphrases == [["one"], ["two", "2"]]


@pytest.mark.parametrize(
    "name, columns, message",
    [
        ("missing.jsonl", {}, "does not exist"),
        ("folder", {}, "There are no .parquet"),
        ("folder/a.odt", {}, "not of a type that kpe reads"),
        ("a.jsonl", {"title": "headline"}, "no column 'headline'"),
    ],
)
def test_inputs_that_cannot_work_are_refused_at_once(tmp_path, name, columns, message):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "a.odt").touch()
    write_jsonl(tmp_path / "a.jsonl", RECORDS[:1])
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, **columns)


@pytest.mark.parametrize(
    "content, outcomes",
    [
        ('{\n  "id": "a",\n  "text": "x"\n}', ["a"]),
        ('{"description": "Export", "documents": [{"id": "a", "text": "x"}]}', ["a"]),
        ('{"id": "a", "body": "x", "comments": [{"id": "b", "text": "y"}]}', ["a"]),
        ('[{"id": "a", "text": "x"}, 7]', ["a", "the item is not an object"]),
        ('[{"id": "a", "text": "x"}, {"id"', ["not valid JSON"]),
        ('{"id": "cut\n{"id": "b", "text": "x"}', ["not valid JSON Lines", "b"]),
    ],
)
def test_json_files(tmp_path, content, outcomes):
    (tmp_path / "a.json").write_text(content)
    assert [document.id or document.reason.split(":")[0] for document in read(tmp_path)] == outcomes


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize(
    "name, content",
    [
        ("a.txt", "Café"),
        ("a.html", "<p>Café"),
        ("a.jsonl", '{"text": "Café"}\n'),
        ("a.json", '[{"text": "Café"}]'),
        ("a.csv", "id,text\n1,Café\n"),
    ],
)
def test_another_encoding_is_read_or_names_the_flag(tmp_path, name, content, encoding):
    (tmp_path / name).write_text(content, encoding)
    assert [document.text for document in read(tmp_path, encoding)] == ["Café"]
    assert "--encoding" in read(tmp_path)[0].reason


@pytest.mark.parametrize(
    "pattern, ids",
    [
        ("*.TXT", ["a.txt"]),
        ("**/*.txt", ["a.txt", "x/b.txt", "x/y/c.txt"]),
        ("[x]/y", ["x/y/c.txt"]),
        ("x/*.t?t", ["b.txt"]),
    ],
)
def test_globs(tmp_path, pattern, ids):
    (tmp_path / "x" / "y").mkdir(parents=True)
    for name in ("a.txt", "a.md", "x/b.txt", "x/y/c.txt"):
        (tmp_path / name).touch()
    assert [document.id for document in read(tmp_path / pattern)] == ids


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8_is_named(tmp_path):
    (tmp_path / "caf\udce9.txt").write_text("Text.")
    with pytest.raises(InputError, match=r"caf\\xe9\.txt is not valid UTF-8"):
        read(tmp_path)


def test_the_column_stemmed_is_found_in_any_case(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "Databases.", "keyphrases": ["databas"], "Stemmed": True}])
    assert read(path, content="labelled")[0].stemmed


@pytest.mark.parametrize("between", ["; ", "|", ", ", "\n", ";\n", ",\n"])
def test_labels_in_one_cell(tmp_path, between):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "Text.", "Terms": f"1,3-butadiene{between}heat pumps"}])
    assert read(path, content="labelled", labels="terms")[0].keyphrases == [["1,3-butadiene"], ["heat pumps"]]


@pytest.mark.parametrize("id", [None, "", float("nan")])
def test_a_record_with_no_id_gets_one_from_its_content(tmp_path, id):
    write_jsonl(tmp_path / "a.jsonl", [{"id": id, "text": "Bogs"}, {"text": "Bogs"}])
    first, second = read(tmp_path)
    assert first.id == second.id and first.reason is None


@pytest.mark.parametrize(
    "record",
    [
        {"id": 7, "description": "It leaks", "comments": [{"id": 1, "body": "So it does"}]},
        {"description": "It leaks", "extra": {"reviews": [{"text": "So it does"}]}},
        {"abstract": "It leaks", "references": [{"title": "A", "year": 1, "doi": "b", "cited_by": 2}]},
    ],
)
def test_a_document_with_its_comments_or_references_is_one(tmp_path, record):
    write_jsonl(tmp_path / "a.json", [record])
    assert [row.text for row in read(tmp_path)] == ["It leaks"]


def test_json_lines_may_end_in_carriage_returns(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(b'{"text": "Bogs"}\r{"text": "Reefs"}\r')
    assert [row.text for row in read(tmp_path)] == ["Bogs", "Reefs"]
