import os
import subprocess
import sys

import pyarrow as pa
import pytest
from hypothesis import given

import kpe_spark
from kpe_spark import Extractor, InputError, SettingsError, Span
from kpe_spark.methods.registry import METHODS
from kpe_spark.results import RESULT_SCHEMA
from kpe_spark.text.analysis import phrase_keys
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH
from kpe_spark.text.keys import as_shown
from scripts.shared_data import ENGLISH, as_table
from tests.support import ABSTRACTS, PAPER, any_text

DOCUMENTS = [*ABSTRACTS, {"id": "paper", "text": PAPER}, {"id": "empty", "text": ""}]


def from_row(row):
    return kpe_spark.Keyphrase(**row | {"spans": [kpe_spark.Span(**span) for span in row["spans"]]})


def test_the_public_names():
    assert kpe_spark.__all__ == [
        "Extractor",
        "InputError",
        "Keyphrase",
        "KpeError",
        "OutputError",
        "SettingsError",
        "Span",
        "phrase_key",
    ]


def test_a_keyphrase_has_its_spans_in_title_and_text():
    found = Extractor().extract("Divers map the coral reef.", title="Coral reefs")
    [reef] = [keyphrase for keyphrase in found if keyphrase.key == "coral reef"]
    assert (reef.phrase, reef.count, reef.spans) == ("coral reef", 2, [Span("title", 0, 11), Span("text", 15, 25)])


def test_a_phrase_is_spelled_as_where_it_modifies_nothing():
    found = Extractor(top_k=50).extract("We rank search-engine results and search-engine logs for a search engine.")
    assert [keyphrase.phrase for keyphrase in found if keyphrase.key == "search engin"] == ["search engine"]


@pytest.mark.parametrize("style", ["phrases", "tags"])
def test_finds_the_subject_of_each_example(style):
    extractor = Extractor(top_k=5, style=style)
    for document in ABSTRACTS:
        keys = {keyphrase.key for keyphrase in extractor.extract(document["text"], document["title"])}
        assert keys & set(phrase_keys(document["keyphrases"], ENGLISH)), document["id"]


@pytest.mark.parametrize("method", METHODS)
@given(any_text, any_text)
def test_spans_slice_the_raw_fields(method, title, text):
    fields = {"title": title, "text": text}
    found = Extractor(method, 100).extract(text, title)
    assert len({keyphrase.key for keyphrase in found}) == len(found)
    for keyphrase in found:
        written = [fields[span.field][span.start : span.end] for span in keyphrase.spans]
        assert len(written) == keyphrase.count and keyphrase.phrase in [as_shown(raw, ENGLISH) for raw in written]
        assert all(raw == raw.strip() for raw in written) and "\n" not in keyphrase.phrase


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("top_k", [10, "auto"])
def test_a_result_is_the_same_alone_and_in_any_batch(method, top_k):
    extractor = Extractor(method, top_k)
    for documents in (DOCUMENTS, DOCUMENTS[::-1], DOCUMENTS[3:] * 2):
        rows = extractor.extract_batch(as_table(documents)).to_pylist()
        assert [row["id"] for row in rows] == [document["id"] for document in documents]
        for document, row in zip(documents, rows, strict=True):
            assert list(map(from_row, row["keyphrases"])) == extractor.extract(document["text"], document.get("title"))


@pytest.mark.parametrize("method", METHODS)
def test_a_shorter_list_is_the_start_of_a_longer_one(method):
    longest = Extractor(method, 100).extract(PAPER)
    for top_k in (1, 10, 15, "auto"):
        found = Extractor(method, top_k).extract(PAPER)
        assert found and found == longest[: len(found) if top_k == "auto" else top_k]


def test_tags_are_shorter_than_phrases():
    def words(style):
        rows = Extractor(top_k=5, style=style).extract_batch(as_table(ABSTRACTS)).to_pylist()
        return sum(len(keyphrase["key"].split()) for row in rows for keyphrase in row["keyphrases"])

    assert words("tags") < 0.9 * words("phrases")


@pytest.mark.parametrize("method", ["ranker", "tfidf"])
def test_min_score_keeps_those_that_reach_it_up_to_top_k(method):
    found = Extractor(method).extract(PAPER)
    assert Extractor(method, min_score=found[3].score).extract(PAPER) == found[:4]
    assert Extractor(method, 2, min_score=found[3].score).extract(PAPER) == found[:2]
    assert Extractor(method, "auto", min_score=found[0].score * 1.001).extract(PAPER) == []


def test_another_hash_seed_gives_the_same_result_and_nothing_heavy_is_imported():
    program = """
import sys, kpe_spark
print(ascii(kpe_spark.Extractor().extract(sys.argv[1])), {"pyspark", "nltk", "sklearn"} & set(sys.modules))
"""
    expected = f"{Extractor().extract(PAPER)!a} set()\n"
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        assert subprocess.check_output([sys.executable, "-c", program, PAPER], env=environment, text=True) == expected


@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())]
)
def test_any_arrow_string_type_and_integer_ids(kind):
    rows = Extractor().extract_batch(pa.table({"id": [7], "text": pa.array(["Saffron"], kind)})).to_pylist()
    assert (rows[0]["id"], rows[0]["keyphrases"][0]["phrase"]) == ("7", "Saffron")


@pytest.mark.parametrize("make", [pa.table, pa.record_batch])
@pytest.mark.parametrize("size", [0, 2])
def test_gives_the_kind_of_batch_that_it_takes(make, size):
    documents = make({"id": ["a"] * size, "text": ["Saffron"] * size})
    rows = Extractor().extract_batch(documents)
    assert (type(rows), len(rows), rows.schema) == (type(documents), size, RESULT_SCHEMA)


def test_a_null_text_keeps_its_row():
    rows = Extractor().extract_batch(pa.table({"id": ["a"], "text": [None]})).to_pylist()
    assert rows == [{"id": "a", "keyphrases": [], "warnings": ["the text is null"]}]


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"method": "magic"}, "Choose from ranker"),
        ({"style": "short"}, "Choose from phrases, tags"),
        ({"method": "tfidf", "style": "tags"}, "that is for ranker"),
        ({"min_score": 50}, "from 0 to 1"),
        ({"min_score": float("nan")}, "must be a number"),
        ({"stop_words": [None]}, "must be strings"),
        ({"top_k": 0}, "top-k"),
        ({"top_k": "10"}, "top-k"),
        ({"top_k": True}, "top-k"),
        ({"method": "tfidf", "model": "model"}, "takes no model"),
        ({"method": "ranker", "rules": [5]}, "has no setting 'rules'; that is for kim-kan"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(SettingsError, match=message):
        Extractor(**settings)


@pytest.mark.parametrize("words", [["flat bands"], "graphene,coupling"])
def test_a_stop_word_of_several_words_gets_a_warning(words):
    with pytest.warns(UserWarning, match="is several words"):
        Extractor(stop_words=words)


@pytest.mark.parametrize(
    "text, term",
    [
        ("In vitro fertilization treats infertility. We review in vitro fertilization.", "in vitro fertilization"),
        ("Down syndrome is a genetic disorder. Children with Down syndrome have heart defects.", "Down syndrome"),
        ("Theresa May resigned on Friday. Theresa May led the party for three years.", "Theresa May"),
        ("Type I interferon blocks the virus. Mice lacking type I interferon die.", "type I interferon"),
        ("Ca(OH)2 is harder than gypsum. The strength of Ca(OH)2 was measured.", "Ca(OH)2"),
    ],
)
def test_a_stop_word_or_bracket_inside_a_term_does_not_cut_it(text, term):
    assert term in [found.phrase for found in Extractor(top_k=3).extract(text)]


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda extractor: extractor.extract(b"bytes"), "must be strings"),
        (lambda extractor: extractor.extract("a" * (MAX_DOCUMENT_LENGTH + 1)), "the limit is 20,000,000"),
        (lambda extractor: extractor.extract_batch([{"id": "a"}]), "takes an Arrow Table"),
        (lambda extractor: extractor.extract_batch(pa.table({"id": ["a"], "body": ["b"]})), "no column 'text'"),
        (lambda extractor: extractor.extract_batch(pa.table({"id": ["a"], "text": [1]})), "int64, not text"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call(Extractor())


@pytest.mark.parametrize("old, new", [("\n", "\r"), (" ", "\u00a0"), (" ", "\u202f")])
def test_other_line_ends_and_spaces_change_no_result(old, new):
    extractor = Extractor(style="phrases")
    assert extractor.extract(PAPER.replace(old, new)) == extractor.extract(PAPER)
