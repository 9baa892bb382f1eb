from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kpe_spark import Extractor, phrase_key
from kpe_spark.methods.registry import METHODS
from kpe_spark.vocabulary.table import Vocabulary
from kpe_spark.vocabulary.term import Term
from scripts.shared_data import ENGLISH, as_table
from tests.support import ABSTRACTS, any_text, pipeline_of


def found(text, *terms, **settings):
    """For each term's id, its mentions as written."""
    terms = [Term(term, term) if isinstance(term, str) else term for term in terms]
    pipeline = replace(pipeline_of(None, 100, **settings), vocabulary=Vocabulary.of(terms, ENGLISH, "It"))
    return {
        each.term_id: [text[start:end] for _, start, end in each.spans] for each in pipeline.run([""], [text])[0][0]
    }


@pytest.mark.parametrize(
    "label, written",
    [
        ("Heat pumps", "heat-pump"),
        ("Batteries", "battery"),
        ("Mouse", "mice"),
        ("Neural network", "neural networks"),
        ("Alzheimer disease", "Alzheimer's disease"),
        ("Wireless networking", "wireless networks"),
        ("Information", "infor-\nmation"),
        ("Arthritis, Rheumatoid", "rheumatoid arthritis"),
        ("Mercury (Planet)", "Mercury"),
        ("Tools > Power saws", "power saw"),
        ("Health & safety", "health and safety"),
        ("State of the art", "state-of-the-art"),
        (
            "Attention deficit disorder with hyperactivity in adults",
            "attention deficit disorder with hyperactivity in adults",
        ),
        ("Schrödinger equation", "Schrodinger equations"),
        ("Sjogren's Syndrome", "Sjögren's syndrome"),
        ("Internet cafés", "internet cafe"),
        ("Naive Bayes", "nai\u0308ve Bayes"),
        ("Café", "cafés"),
        ("EV", "EVs"),
        ("C++", "C++"),
    ],
)
def test_variants_match(label, written):
    assert found(f"We wrote a book about the {written} in 1990.", label, "peat") == {label: [written]}


@pytest.mark.parametrize(
    "label, text",
    [
        ("Organ", "We joined the organization."),
        ("University", "We study the universe."),
        ("AIDS", "We sell hearing aids."),
        ("Lead", "These roads lead to the town."),
        ("Heat pump", "We felt the heat. Pumps failed."),
        ("Rosé", "We picked a rose."),
        ("The", "The pump failed."),
        ("C++", "We wrote it in C."),
    ],
)
def test_other_words_do_not(label, text):
    assert found(text, label) == {}


def test_words_with_one_stem_find_their_own_terms():
    expected = {"Organs": ["organ"], "Organizations": ["organization"]}
    assert found("The organization bought an organ.", "Organs", "Organizations") == expected


def test_all_labels_count_for_one_term_and_none_twice():
    term = Term("T1", "Heat pumps", ("ASHP", "air-source heat pump"))
    text = "An air-source heat pump (ASHP) is a heat pump."
    assert found(text, term) == {"T1": ["air-source heat pump", "ASHP", "heat pump"]}


def test_shared_labels():
    assert found("We saw mercury.", "Mercury (Planet)", "Mercury (Metal)") == {}
    assert found("We saw a bank.", Term("1", "Shore", ("bank",)), Term("2", "Bank")) == {"2": ["bank"]}
    with pytest.warns(match="1 of its labels to several terms"):
        assert found("We saw a bank.", Term("2", "Bank"), Term("1", "Bank")) == {"1": ["bank"]}


def test_stop_lists_hold():
    terms, text = (Term("1", "Mire", ("peat bog",)), "carbon"), "A peat bog stores carbon."
    for settings in ({"stop_words": ["peat"]}, {"stop_phrases": ["mires"]}, {"stop_phrases": ["peat bogs"]}):
        assert found(text, *terms, **settings).keys() == {"carbon"}


@pytest.mark.parametrize("method", METHODS)
def test_a_term_has_its_preferred_label_and_the_methods_score(method):
    title, text = ABSTRACTS[0]["title"], ABSTRACTS[0]["text"]
    [free] = (each for each in Extractor(method, 1000).extract(text, title) if each.key == "cold climat")
    kept = Extractor(method, vocabulary=["Cold Climate", "Coefficient of performance", "Peat"]).extract(text, title)
    assert {each.phrase for each in kept} == {"Cold Climate", "Coefficient of performance"}
    assert replace(free, phrase="Cold Climate", term_id="Cold Climate") in kept and free.term_id is None


LABELS = [label for row in ABSTRACTS for label in row["keyphrases"]] + [
    "heat",
    "Coral reef",
    "C++",
    "agent",
    "café",
    "Héat pump",
]
OF_LABELS = Extractor(top_k="auto", vocabulary=LABELS)


@given(st.lists(any_text, max_size=3))
def test_a_result_is_terms_alone_and_does_not_depend_on_neighbours(texts):
    documents = [{"id": "", "title": "", "text": text} for text in (*texts, ABSTRACTS[0]["text"], *texts)]
    rows = OF_LABELS.extract_batch(as_table(documents)).to_pylist()
    assert rows == [OF_LABELS.extract_batch(as_table([document])).to_pylist()[0] for document in documents]
    for each in (each for row in rows for each in row["keyphrases"]):
        assert each["phrase"] in LABELS and each["key"] == phrase_key(each["phrase"]) and 0 <= each["score"] <= 1


def test_an_adjective_is_not_the_singular_of_a_label():
    extractor = Extractor(vocabulary=["Electronics", "Economics", "Goods", "Letters"])
    found = extractor.extract("The economic effect of electronic mail on the letter was a good idea.")
    assert [keyphrase.phrase for keyphrase in found] == ["Letters"]
