import gzip
import json

import pyarrow as pa
import pytest

from kpe_spark import Extractor, InputError, SettingsError
from kpe_spark.vocabulary import table
from kpe_spark.vocabulary.files import read_terms
from kpe_spark.vocabulary.table import Vocabulary
from kpe_spark.vocabulary.term import Term
from scripts.shared_data import ENGLISH

ONE, TWO = "http://example.org/1", "http://example.org/2"
TERMS = [Term(ONE, "Heat pumps", ("ASHP", "air-source unit")), Term(TWO, "Café")]
SKOS = "http://www.w3.org/2004/02/skos/core#"
TURTLE = f"""@prefix skos: <{SKOS}> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
<http://example.org/> a skos:ConceptScheme; skos:prefLabel "The scheme"@en .
<{ONE}> a skos:Concept; skos:prefLabel "Wärmepumpe"@de, "Heat pumps"@en-GB; skos:altLabel "ASHP";
    skos:hiddenLabel "air-source unit"; skos:broader <{TWO}> .
<{TWO}> xl:prefLabel [ xl:literalForm "Café"@en ] .
<http://example.org/3> skos:prefLabel "Old"@en; <http://www.w3.org/2002/07/owl#deprecated> true .
<http://example.org/4> skos:prefLabel "Nur deutsch"@de .
"""
RDF = f"""<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="{SKOS}">
<skos:Concept rdf:about="{ONE}"><skos:prefLabel xml:lang="en">Heat
  pumps</skos:prefLabel><skos:altLabel>ASHP</skos:altLabel><skos:altLabel>air-source unit</skos:altLabel></skos:Concept>
<rdf:Description rdf:about="{TWO}"><skos:prefLabel>Café</skos:prefLabel></rdf:Description></rdf:RDF>"""
JSON_LD = {
    "@context": {"@vocab": SKOS},
    "@graph": [{"@id": term.id, "prefLabel": term.label, "altLabel": term.others} for term in TERMS],
}


def terms_of(folder, name, content, encoding="utf-8"):
    content = content.encode(encoding)
    (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return sorted(
        term._replace(others=tuple(sorted(term.others))) for term in read_terms(folder / name, "en", encoding)
    )


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.csv", f"id,label,synonyms\n{ONE},Heat pumps,ASHP|air-source unit\n{TWO},Café,\n"),
        (
            "a.csv",
            "\ufeffMy terms\r\nURI;Preferred Label;Alt labels\r\n"
            f'{ONE};Heat pumps;"ASHP; air-source unit"\r\n{TWO};Café;',
        ),
        (
            "a.tsv.gz",
            f"skos:prefLabel@en\tSynonym 1\tSynonym 2\tid\nHeat pumps\tASHP\tair-source unit\t{ONE}\nCafé\t\t\t{TWO}",
        ),
        ("a.csv", f"code,term\n{ONE},Heat pumps\n{TWO},Café\n{ONE},ASHP\n{ONE},air-source unit\n"),
        ("a.ttl", TURTLE),
        ("a.ttl.gz", "\ufeff" + TURTLE),
        ("a.rdf", RDF),
        ("a.jsonld", json.dumps(JSON_LD)),
    ],
    ids=lambda value: value[:8],
)
def test_every_format_gives_the_same_terms(tmp_path, name, content):
    assert terms_of(tmp_path, name, content) == TERMS


def test_lists(tmp_path):
    listed = [Term("C#", "C#"), Term("Café", "Café")]
    assert terms_of(tmp_path, "a.txt", "# mine\r\n Café \r\n\r\nC#", "cp1252") == listed
    assert terms_of(tmp_path, "a.tsv", f"<{TWO}>\tCafé\t12.3\n") == TERMS[1:]


def test_commas_between_labels_get_a_warning_and_commas_in_labels_stay(tmp_path):
    with pytest.warns(match="commas are taken"):
        assert terms_of(tmp_path, "a.csv", f'id,label,aliases\n{ONE},Heat pumps,"ASHP, air-source unit"') == TERMS[:1]
    [term] = terms_of(tmp_path, "b.csv", 'label,aliases\n"Arthritis, Gouty","Gout, Acute"')
    assert term.others == ("Gout, Acute",)


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", b"heat pump,ASHP\npeat,bog\n", "header such as id,label,synonyms"),
        ("a.csv", b"id,label\n1,peat\n2,\n", "line 3: the cell 'label' is empty"),
        ("a.txt", b"caf\xe9\n", "--vocabulary-encoding"),
        ("a.txt", b"1\tpeat\n", "has a tab in line 1"),
        ("a.txt", b"\n", "has no terms"),
        ("a.txt", b"x" * 1001, "over 1,000 characters"),
        ("a.ttl", b"<a> <b> ", "not valid as .ttl"),
        ("a.rdf", RDF[:-200].encode(), "not valid as .rdf"),
        ("a.jsonld", b'{"@context": "context.jsonld", "prefLabel": "peat"}', "not valid as .jsonld"),
        ("a.xlsx", b"PK", "must be a list"),
        ("a.txt.gz", b"peat", "Cannot read"),
    ],
    ids=lambda value: value[:12],
)
def test_faults_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        Vocabulary.load(tmp_path / name, ENGLISH)


def test_wrong_arguments(monkeypatch):
    with pytest.raises(InputError, match="does not exist"):
        Extractor(vocabulary="missing.csv")
    with pytest.raises(SettingsError, match="list of strings"):
        Extractor(vocabulary=[1])
    monkeypatch.setattr(table, "MOST_LABELS", 2)
    with pytest.raises(InputError, match="limit of 2 labels"):
        Vocabulary.of(TERMS, ENGLISH, "It")


def test_the_order_of_terms_changes_no_fingerprint_and_a_label_does():
    changed = [TERMS[0]._replace(others=("ASHP",)), TERMS[1]]
    usual, turned, other = (Vocabulary.of(terms, ENGLISH, "It").fingerprint for terms in (TERMS, TERMS[::-1], changed))
    assert usual == turned != other


def test_lines_with_one_uri_are_one_term_and_spaces_are_tidied(tmp_path):
    lines = f"<{ONE}>\tHeat\xa0 pumps\n<{TWO}>\tCafé\n<{ONE}>\tASHP\n<{ONE}>\tair-source unit"
    assert terms_of(tmp_path, "annif.tsv", lines) == TERMS


def test_skos_from_a_stream_that_cannot_seek(tmp_path):
    many = "".join(f'<http://example.org/x{number}> skos:prefLabel "{"é語" * 99}" .' for number in range(200))
    with pa.output_stream(tmp_path / "terms.ttl.zst") as file:
        file.write(f"\ufeff{TURTLE}{many}".encode())
    assert {term.label for term in read_terms(tmp_path / "terms.ttl.zst", "en")} == {"Heat pumps", "Café", "é語" * 99}


def test_skos_that_is_not_utf8_is_named(tmp_path):
    (tmp_path / "terms.ttl").write_bytes(TURTLE.encode("cp1252"))
    with pytest.raises(InputError, match="UTF-8"):
        list(read_terms(tmp_path / "terms.ttl", "en"))


def test_a_comma_between_digits_separates_nothing(tmp_path):
    terms = terms_of(tmp_path, "a.csv", 'label,synonyms\nButadiene,"1,3-butadiene"')
    assert terms == [Term("Butadiene", "Butadiene", ("1,3-butadiene",))]


def test_a_product_taxonomy_gives_ids(tmp_path):
    terms = terms_of(tmp_path, "a.txt", "# Version 1\n9 - Batteries\n12 - Tools > Saws\n1914 - 1918")
    assert [term[:2] for term in terms] == [("12", "Tools > Saws"), ("1914 - 1918",) * 2, ("9", "Batteries")]


def test_columns_that_may_hold_ids_or_synonyms_get_a_warning(tmp_path):
    with pytest.warns(match=r"\['Subject No', 'Nicknames'\] are not used. If one is meant as 'id' or 'synonyms'"):
        terms_of(tmp_path, "a.csv", "Subject No,Name,Nicknames\n1,Canines,dog")
