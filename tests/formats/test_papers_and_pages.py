import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kpe_spark import Extractor
from kpe_spark.formats import pdf
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.sections import find_sections
from scripts.measure import pages
from scripts.shared_data import DATA, ENGLISH
from tests.support import needs_corpora, read


def only(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    [document] = read(tmp_path / name)
    return document


def sections(document):
    marks = [*find_sections(document.text, ENGLISH, True), (None, None)]
    pieces = ((section, document.text[start:end].strip()) for (start, section), (end, _) in pairwise(marks))
    return [
        (section, text) for section, text in pieces if text and section not in (Section.HEADING, Section.REFERENCES)
    ]


@pytest.mark.parametrize(
    "wrapper", ["<main>{}</main><p>Teaser</p>", "<article>{}</article>", "<div class='has-sidebar'>{}</div>"]
)
def test_a_page_without_its_navigation(tmp_path, wrapper):
    content = """<h1>Heat <i>pumps</i></h1><p>R&amp;D on
    heat<b>ers</b><!-- x --><script>var a</script>.<ul><li>One<li>Two</ul>"""
    page = f"""<html><head><title>Pumps | Site</title><style>p {{}}</style></head><body>
    <header><h1>Site</h1></header><nav>Home</nav><div class="top sidebar">Links</div><div role="search">Find</div>
    {wrapper.format(content)}<div id="cookie-banner">Accept</div><footer>Contact</footer></body></html>"""
    document = only(tmp_path, "a.HTML", page)
    assert (document.id, document.title, document.text) == ("a.HTML", "Heat pumps", "R&D on heaters.\n\nOne\n\nTwo")


POST = "<p>Heat pumps work well in the cold.</p>"


@pytest.mark.parametrize(
    "page",
    [
        f"<div>{POST}</div><section><article>Nice post!</article></section>",
        f"<main><section id='navigation'>{POST}</section><p>{'Filler. ' * 9}</main>",
        f"<div class='container sidebar'>{POST}</div>",
        f"<main hidden>Old</main><main><div hidden='until-found'>{POST}</div></main>",
        f"<!doctype html><meta charset=utf-8><title>T</title><article>{POST}</article><article>Two</article>",
        "<details><summary>Why?</summary>Heat pumps work well in the cold.</details>",
    ],
)
def test_a_pages_own_text_is_never_taken_for_furniture(tmp_path, page):
    assert "Heat pumps work well in the cold." in only(tmp_path, "a.html", page).text.split("\n\n")


JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS-archivearticle1.dtd"><article><front>
<article-meta><title-group><article-title>Heat pumps</article-title></title-group><contrib>A. Author</contrib>
<permissions>Creative Commons</permissions><abstract><sec><title>Background</title><p>Short.</p></sec></abstract>
</article-meta></front>
<body><sec><label>1</label><title>Introduction</title><p>CO<sub>2</sub>&ndash;free<xref>3</xref></p>
<sec><title>Aims</title><p>More.</p></sec></sec><sec><title>Conclusions</title><p>Done.</p></sec></body>
<back><ack>Thanks</ack><ref-list><ref><article-title>Peat bogs</article-title><source>Journal</source></ref>
</ref-list></back></article>"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Heat pumps</title></titleStmt>
<sourceDesc>A. Author</sourceDesc></fileDesc><profileDesc><abstract><p>Short.</p></abstract></profileDesc></teiHeader>
<text><body><div><head n="1">Introduction</head><p>CO2–free<ref>3</ref></p></div>
<div><head n="1.1">Aims</head><p>More.</p></div>
<div><head>Conclusions</head><p>Done.</p><formula>x</formula></div></body><back><listBibl><biblStruct><analytic>
<title>Peat bogs</title></analytic><monogr><title>Journal</title></monogr>
</biblStruct></listBibl></back></text></TEI>"""


@pytest.mark.parametrize("name, xml", [("a.nxml", JATS), ("a.tei.xml", TEI)], ids=["jats", "tei"])
def test_xml_papers_keep_their_sections(tmp_path, name, xml):
    document = only(tmp_path, name, xml)
    assert document.title == "Heat pumps" and not re.search("Author|Commons|Journal|Thanks", document.text)
    assert sections(document) == [
        (Section.ABSTRACT, "Short."),
        (Section.INTRODUCTION, "CO2–free"),
        (Section.INTRODUCTION, "More."),
        (Section.CONCLUSION, "Done."),
        (Section.REFERENCE_TITLE, "Peat bogs"),
    ]


def test_every_abstract_and_appendix_is_read(tmp_path):
    xml = JATS.replace("<abstract>", "<abstract>Teaser.</abstract><abstract>").replace(
        "<ack>", "<app><p>Proof.</p></app><ack>"
    )
    assert all(part in only(tmp_path, "a.xml", xml).text for part in ("Teaser.", "Short.", "Proof."))


def test_an_outside_entity_is_never_loaded(tmp_path):
    (tmp_path / "other").write_text("zorblat")
    entity = f'<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">'
    xml = f"<!DOCTYPE article [{entity}]><article><body><p>A&e;B</p></body></article>"
    assert only(tmp_path, "a.xml", xml).text == "A B"


def test_entities_are_never_expanded(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    xml = f'<!DOCTYPE article [<!ENTITY e0 "ha">{entities}]><article><body><p>&e9;</p></body></article>'
    assert "haha" not in (only(tmp_path, "a.xml", xml).text or "")


def pdf_of(*pages, trailer=""):
    """Each page is a list of lines with their font sizes. PDFium rebuilds the missing table of offsets."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")
    for lines in pages:
        stream = "".join(
            f"BT/F {size} Tf 50 {750 - 30 * at} Td({line})Tj ET\n" for at, (line, size) in enumerate(lines)
        )
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def test_a_pdf_loses_its_running_heads_authors_notices_and_venues(tmp_path):
    def page(number, *lines):
        return [(f"Journal of Plumbing, page {number}", 10), *((line, 10) for line in lines)]

    first = page(1, "A. Author, Some University", "Abstract", "We test a com-", "pressor.", "All rights reserved.")
    first.insert(1, ("Heat pumps in winter", 20))
    second = page(2, "1 Introduction", "It is cold.", "It is dark.")
    third = page(3, "References", "[1] A. Author. Drained peat bogs. In Proceedings of Bogs, 2001.")
    fourth = page(4, "A Appendix", "We list it all. Then we stop, at last.")
    document = only(tmp_path, "a.pdf", pdf_of(first, second, third, fourth))
    assert document.text.endswith("We list it all. Then we stop, at last.")
    assert document.title == "Heat pumps in winter"
    assert not re.search("Plumbing|Author|University|rights|Proceedings|winter", document.text)
    assert "Drained peat bogs" in document.text
    assert "compressor" in [found.phrase for found in Extractor().extract(document.text)]


def test_a_pdf_keeps_its_prose():
    first = ["Abstract", "Data are at https://doi.org/10.1/a and", "code is at https://doi.org/10.1/b today."]
    chapter = ["Chapter 2", "It is cold. Then it is dark, at last."]
    text = pdf.prose(
        [first, ["References", "[1] A. Author. Drained peat bogs. Journal, 2001."], chapter], "Title", ENGLISH
    )
    assert all(line in text for line in first + chapter) and "Journal" not in text


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    "name, content, reason",
    [
        ("empty.pdf", b"", "the file is empty"),
        ("scanned.pdf", pdf_of([]), "needs OCR"),
        ("locked.pdf", pdf_of([("Text", 10)], trailer=LOCK), "encrypted"),
        ("cut.pdf", pdf_of([("Text", 10)])[:150], "cut or damaged"),
        ("long.pdf", pdf_of([], [], []), "more than the limit of 2 pages"),
        ("cut.xml", JATS[:400], "not valid XML"),
        ("deep.xml", "<article>" + "<sec>" * 300 + "</sec>" * 300 + "</article>", "past its limits"),
        ("docbook.xml", "<article><para>Text</para></article>", "no title, abstract or body"),
        ("feed.xml", "<rss/>", "its root is <rss>"),
        ("deep.html", "<div>" * 5000 + "Text", "nested too deeply"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_unusable_file_is_a_reject_that_names_the_cause(tmp_path, monkeypatch, name, content, reason):
    monkeypatch.setattr(pdf, "MAX_PAGES", 2)
    document = only(tmp_path, name, content)
    assert document.id == name and reason in document.reason


@needs_corpora
@pytest.mark.parametrize("paper", ["2020.acl-main.207", "bmc-jner2016"])
def test_a_pdf_and_its_tei_give_much_the_same_top_ten(paper):
    documents = (read(DATA / "documents" / f"{paper}.{suffix}")[0] for suffix in ("pdf", "tei.xml"))
    from_pdf, from_tei = ({found.key for found in Extractor().extract(it.text, it.title)} for it in documents)
    assert len(from_pdf & from_tei) >= 7


ARTICLE = [
    f"Heat pumps of kind {kind} move warmth from cold air into a house, and use little power. " * 3 for kind in "ABCD"
]


def test_menus_that_no_tag_marks_are_left_out_of_a_long_page(tmp_path):
    links = "".join(f"<li><a href='/{at}'>Section {at}</a>" for at in range(30))
    story = "".join(f"<p>{it}</p>" for it in ARTICLE) + "<p style='DISPLAY: none'>Your session has expired.</p>"
    page = (
        f"<body><div class='x'><ul>{links}</ul></div><div><h1>Heat pumps</h1>{story}</div><div><ul>{links}</ul></div>"
    )
    document = only(tmp_path, "a.html", page)
    assert (document.title, document.text) == ("Heat pumps", "\n\n".join(map(str.strip, ARTICLE)))


@pytest.mark.parametrize(
    "page",
    [
        "<meta charset=windows-1252><p>Crème</p>".encode(),
        b"<meta http-equiv='Content-Type' content='text/html; charset=iso-8859-1'><p>Cr\xe8me</p>",
        "<body style='display:none'><p>Crème</p>".encode(),
        ("<div class='menu'>" * 400 + "Crème").encode(),
        "Crème".encode(),
    ],
    ids=range(5),
)
def test_an_odd_page_keeps_its_text(tmp_path, page):
    assert only(tmp_path, "a.html", page).text == "Crème"


@needs_corpora
def test_real_pages_are_read_without_their_furniture():
    sample = pages.pages()[::3]
    assert pages.scores([(pages.text_of(page), right) for page, right in sample])[2] >= 93


def test_a_repeated_xml_id_is_no_fault(tmp_path):
    assert only(tmp_path, "a.tei", TEI.replace("<div>", '<div xml:id="a">')).text == only(tmp_path, "b.tei", TEI).text


@pytest.mark.parametrize(
    "matter, title",
    [
        ("---\ntitle: Bogs\nyear: 2020\n---", "Bogs"),
        ("---\r\ntitle: Bogs: a guide\r\nyear: 2020\r\n...", "Bogs: a guide"),
        ("---\ntitle: Bogs\nyear: 2020\nx: !!bool maybe\n---", "Bogs"),
        ("+++\ntitle = 'Bogs'\nyear = 2020\n+++", "Bogs"),
    ],
)
def test_front_matter_is_no_text_but_keeps_its_place(tmp_path, matter, title):
    document = only(tmp_path, "a.md", f"{matter}\nPeat")
    assert (document.title, document.text.strip(), document.text.index("Peat")) == (title, "Peat", len(matter) + 1)
    assert str(read(tmp_path, kept=("year",))[0].kept[0]) == "2020"
    assert only(tmp_path, "a.md", ruled := "---\nNote: bogs grow.\n\nSo do reefs.\n---\n").text == ruled


def test_an_accent_that_is_over_no_letter_stays(tmp_path):
    assert "x^y" in only(tmp_path, "a.pdf", pdf_of([("Raise it to x^y here", 10)])).text


@pytest.mark.parametrize(
    "part", ["<div class='comment'><p>{}</p></div>", "<section id='social-media'><p>{}</p></section>"]
)
def test_a_thread_or_a_manual_keeps_all_its_parts(tmp_path, part):
    page = f"<body><main><p>{ARTICLE[0]}</p>{''.join(map(part.format, ARTICLE[1:]))}</main>"
    assert only(tmp_path, "a.html", page).text == "\n\n".join(map(str.strip, ARTICLE))


MARKS = '<p> <nav> <a> </a> <main> <h1> </html> <header> <article> <body> &#1; --- a: [ { } "text": word \n'


@given(
    st.sampled_from(["a.html", "a.md", "a.xml", "a.json"]),
    st.lists(st.sampled_from(MARKS.split(" "))),
)
def test_no_jumble_of_markup_breaks_a_reader(tmp_path_factory, name, pieces):
    (path := tmp_path_factory.mktemp("jumble") / name).write_text("".join(pieces))
    assert not any("Error(" in (row.reason or "") for row in read(path))
