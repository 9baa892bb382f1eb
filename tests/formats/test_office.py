import io
import os
import random
import re
import zipfile
import zlib

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from kpe_spark.formats import confined
from tests.support import read

needs_linux = pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="only Linux enforces the memory limit")


def with_part(path, name, change):
    """Writes the archive again, with the pieces that `change` makes of one part."""
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for part in old.namelist():
            with new.open(part, "w") as file:
                file.writelines(change(old.read(part)) if part == name else [old.read(part)])


def inflated(mark, mebibytes):
    def pieces(xml):
        before, after = xml.split(mark)
        return [before, *[b"a" * (1 << 20)] * mebibytes, after]

    return pieces


@pytest.fixture
def word(tmp_path):
    document = docx.Document()
    document.add_heading("Peat bogs", 0)
    paragraph = document.add_paragraph("Bogs store ")
    for change in (
        "<w:del {}><w:r><w:delText>tin</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>carbon</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run("hidden").font.hidden = True
    document.add_table(1, 2).cell(0, 1).text = "Sphagnum"
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.save(tmp_path / "a.docx")
    return tmp_path / "a.docx"


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Export of Monday"],
        [],
        ["ID", "Title", "Abstract", "Year"],
        [1, 1984, "Reefs_x000D_\ngrow", 2020],
        [2],
    ]:
        book.active.append(row)
    for title, rows in {"More": [["text"], ["Bogs"], [7]], "Notes": [["Ask", "later"]], "Empty": []}.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    return tmp_path / "a.xlsx"


def test_a_word_document_is_read_as_it_shows(word):
    (word.parent / "~$a.docx").write_text("a lock")
    assert [row[1:4] for row in read(word.parent)] == [("a.docx", "Peat bogs", "Bogs store carbon\n\nSphagnum")]


def test_each_sheet_is_a_table_whatever_size_it_states(workbook):
    with_part(workbook, "xl/worksheets/sheet1.xml", lambda xml: [re.sub(rb'ref="A1:\w+"', b'ref="A1:A1"', xml)])
    first, second, *more, notes = read(workbook, kept=("year",))
    assert first[1:4] == ("1", "1984", "Reefs\r\ngrow") and first.kept == (2020,) and first.source.endswith("row 4")
    assert [row.text for row in (second, *more)] == ["", "Bogs", "7"]
    assert notes.source.endswith("sheet 'Notes'") and "no column 'text'" in notes.reason


@pytest.mark.parametrize("kind", ["word", "workbook"])
def test_a_file_that_cannot_be_opened_says_why(request, kind):
    path = request.getfixturevalue(kind)
    whole = path.read_bytes()
    for content, reason in [(whole[:900], "is cut"), (b"", "empty"), (b"\xd0\xcf\x11\xe0" * 9, "password")]:
        path.write_bytes(content)
        assert reason in read(path)[0].reason
    path.write_bytes(whole)
    with_part(path, "[Content_Types].xml", lambda xml: [xml[:50]])
    assert "damaged" in read(path)[0].reason


@needs_linux
def test_a_word_document_that_inflates_is_a_reject(word, monkeypatch):
    monkeypatch.setattr(confined, "MAX_EXPANSION", 16 << 20)
    with_part(word, "word/document.xml", inflated(b"Sphagnum", 100))
    assert [(row.id, "limit" in row.reason) for row in read(word)] == [("a.docx", True)]


def test_a_workbook_that_inflates_is_a_reject(workbook):
    with zipfile.ZipFile(workbook) as archive:
        [part] = (name for name in archive.namelist() if b"Bogs" in archive.read(name))
    with_part(workbook, part, inflated(b"Bogs", 40))
    assert "past the limit" in read(workbook)[0].reason


@needs_linux
def test_a_pdf_that_inflates_is_a_reject(tmp_path):
    stream = zlib.compress(b"BT/F 9 Tf(a)Tj ET\n" * 4_000_000, 1)
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R>>"
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[3 0 R]/Count 1>>", page]
    objects.append(b"<</Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (len(stream), stream))
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R>>\n%%EOF")
    assert [(row.id, "limit of 300 MiB" in row.reason) for row in read(tmp_path)] == [("a.pdf", True)]


def test_no_flipped_bit_in_a_workbook_raises(workbook):
    whole, chance = workbook.read_bytes(), random.Random(0)
    for at in chance.sample(range(len(whole) - 1000, len(whole)), 60):  # where the archive lists its parts
        workbook.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :])
        assert read(workbook)
