import bz2
import lzma

import mwparserfromhell
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kpe_spark import InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.json_records import JSON_LINES
from kpe_spark.formats.plain_text import TEXT
from kpe_spark.formats.readers import read_documents
from kpe_spark.formats.records import NOT_DECODED, Unreadable, to_document
from kpe_spark.formats.wikipedia import DUMP, DUMP_INDEX, EXTRACTED, parse_page
from kpe_spark.formats.wikitext import plain_text


@pytest.mark.parametrize(
    "markup, text",
    [
        ("'''Heat''' [[pump]]s and [[Valve (device)|''valves'']]", "Heat pumps and valves"),
        ("Heat{{Infobox|name={{lang|x}}}}.<ref name=a>Smith, ''Book'' 2001</ref><ref name=a/>", "Heat."),
        ("[[File:A.png|thumb|200px|A [[pump]]]]Heat[[Category:Pumps]][[de:Pumpe]]", "Heat"),
        ("[[Star Trek: Voyager]] and [[wikt:pump|pump]]", "Star Trek: Voyager and pump"),
        ('Heat\n{| class="wikitable"\n|-\n! style="color:red" | Date\n|}\npump', "Heat pump"),
        ("== History ==\n* heat<br>pump<!-- note -->__NOTOC__", "History heat pump"),
        ("[https://example.org The site] R&amp;D <math>x^2</math>", "The site R&D"),
        ("<div>one</div><div>two</div>three<ul><li>a</li><li>b</li></ul>", "one two three a b"),
        ("An ''open italic<ref>Note</ref> stays", "An open italic stays"),
    ],
)
def test_markup_is_stripped(markup, text):
    assert " ".join(plain_text(markup).split()) == text


@given(st.lists(st.sampled_from("[[ ]] {{ }} {| |} | <ref> </ref> <br> * '' = File: a \n &".split(" ")), max_size=25))
def test_any_markup_gives_text(pieces):
    assert len(plain_text("".join(pieces))) <= 3 * len("".join(pieces))


@pytest.mark.parametrize(
    "inside, text",
    [
        (
            "<ns>0</ns><revision><text>Old</text></revision><revision><text>A &lt;b&gt;pump</text></revision>",
            "A <b>pump",
        ),
        ("<ns>4</ns><revision><text>A pump</text></revision>", ""),
        ('<ns>0</ns><redirect title="B"/><revision><text>A pump</text></revision>', ""),
        ("<ns>0</ns><revision><text>#redirect [[B]]</text></revision>", ""),
        ('<ns>0</ns><revision><text deleted="deleted"/></revision>', ""),
    ],
)
def test_only_articles_have_text(inside, text):
    page = parse_page(f"<mediawiki><siteinfo/><page><title>A</title><id>7</id>{inside}".encode())
    assert page == {"id": "7", "title": "A", "text": text}


def test_a_broken_page_says_so():
    assert isinstance(parse_page(b"<page><title>\xff</title>"), Unreadable)


def test_wikiextractor_pages_and_their_faults(tmp_path):
    content = (
        b'<doc id="1" url="u?curid=1" title="R&amp;D "Labs"">\nR&amp;D\n\nA pump.\n</doc>\nstray\n'
        b'<doc id="2" url="u" title="Bad">\n\xff\n</doc>\n<doc id="3" url="u" title="Cut">\nA val'
    )
    (tmp_path / "wiki_00.bz2").write_bytes(bz2.compress(content))
    [file] = Inputs.of_articles([tmp_path], Columns()).files
    assert [(page.id, page.title, page.text, page.reason) for page in read_documents(file, Columns())] == [
        ("1", 'R&D "Labs"', "R&D\n\nA pump.\n", None),
        (None, None, None, "the line is outside any <doc>"),
        (None, None, None, NOT_DECODED),
        (None, None, None, "the page has no closing </doc>"),
    ]


def test_formats_are_told_by_content(tmp_path):
    files = {
        "a.xml-p1p9": '<?xml version="1.0"?>\n<mediawiki>',
        "b": '{"id": 1}',
        "c.txt": "<doc id=",
        "d.txt": "{Text",
    }
    for name, content in (files | {"e.png": "PNG", "f-multistream-index.txt": "616:10:A"}).items():
        (tmp_path / name).write_text(content)
    found = [file.format for file in Inputs.of_articles([tmp_path], Columns()).files]
    assert found == [DUMP, JSON_LINES, EXTRACTED, TEXT, None, DUMP_INDEX]


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("dump.xml.bz2", bz2.compress(b"<mediawiki>" * 99)[:-20], "truncated or damaged"),
        ("dump.xml.xz", lzma.compress(b"<mediawiki>"), "end in .bz2 or .gz"),
        ("photo.png", b"PNG", "no MediaWiki dump"),
    ],
)
def test_unusable_input_is_refused_at_once(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        Inputs.of_articles([tmp_path / name], Columns())


@given(st.lists(st.tuples(st.integers(0, 120), st.integers(0, 9), st.binary(max_size=4)), max_size=3))
def test_a_damaged_page_is_a_record_or_a_reject(edits):
    xml = bytearray(
        b"<page><title>A</title><ns>0</ns><id>1</id><revision><text>[[a|b]] {{c}} &amp; d</text></revision>"
    )
    for at, length, new in edits:
        xml[at : at + length] = new
    document = to_document("dump", parse_page(bytes(xml)), Columns())
    assert document.reason or (document.id and document.text is not None)


@pytest.mark.parametrize("opening", ["{{a|", "<ref name=a ", "<div>", "[[a|", "<!--", "{{a|[[b|}}]]", "{{a|<!--}}-->"])
def test_many_unclosed_openings_never_reach_the_parser(monkeypatch, opening):
    given_to_parser, parse = [], mwparserfromhell.parse
    monkeypatch.setattr(
        mwparserfromhell, "parse", lambda text, **how: given_to_parser.append(text) or parse(text, **how)
    )
    assert plain_text("[[peat|Bogs]]{{b}} " + f"{opening} word " * 500).split()[0] == "Bogs"
    assert opening not in given_to_parser[0] and given_to_parser[0].count("word") == 500
