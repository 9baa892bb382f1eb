from collections import Counter
from itertools import pairwise
from math import log

import numpy as np
import pytest
from hypothesis import given

from kpe_spark.features.matrix import second_columns
from kpe_spark.features.second_pass.meaning import _directions
from kpe_spark.features.second_pass.record import Choices, Record, entries
from kpe_spark.features.second_pass.rivals import RELATIONS
from kpe_spark.features.second_pass.shortlist import Shortlist
from kpe_spark.tables.word_vectors import bundled_vectors
from kpe_spark.text.words import CONTENT
from tests.support import ABSTRACTS, PAPER, any_text, candidate_keys, context_of


def shortlist_of(*texts, size=40, title=""):
    """With probabilities that follow from the keys alone."""
    context = context_of(*texts, title=title)
    return Shortlist.of(context, (context.candidates.key_hash % np.uint64(997) + 1) / 1000, size)


def features(shortlist):
    return dict(second_columns(shortlist, bundled_vectors()))


def value(shortlist, key, name):
    return features(shortlist)[name][candidate_keys(shortlist.context).index(key)]


@pytest.mark.parametrize("size", [1, 8, 64])
def test_the_shortlist_is_each_documents_best_and_ties_go_to_the_earlier(size):
    context = context_of(PAPER, "", "A heat pump.", PAPER[:400])
    scores = np.random.default_rng(0).integers(1, 9, len(context.candidates)) / 10
    documents = (range(*bounds) for bounds in pairwise(context.candidates.offsets))
    expected = [index for found in documents for index in sorted(found, key=lambda index: -scores[index])[:size]]
    shortlist = Shortlist.of(context, scores, size)
    assert shortlist.chosen.tolist() == expected
    assert candidate_keys(shortlist.context) == [candidate_keys(context)[index] for index in expected]


@given(any_text, any_text)
def test_features_are_finite_and_the_same_beside_any_neighbours(before, after):
    alone, among = features(shortlist_of(PAPER[:700])), shortlist_of(before, PAPER[:700], after)
    rows = slice(*among.context.candidates.offsets[1:3])
    for name, column in features(among).items():
        assert np.isfinite(column).all() and np.array_equal(column[rows], alone[name]), name


def plain_relation(one, other):
    """Each is a list of words, with None for a stop word."""
    shared = sum(word in other for word in filter(None, one))
    if not shared:
        return None
    if shared == len(list(filter(None, one))) and len(other) > len(one):
        return "longer"
    if shared >= len(list(filter(None, other))) and len(other) < len(one):
        return "shorter"
    return "same_head" if one[-1] == other[-1] else "same_word"


@pytest.mark.parametrize("text", [PAPER, *(row["text"] for row in ABSTRACTS[:3])], ids=range(4))
def test_rivals_and_votes_equal_a_plain_version(text):
    shortlist = shortlist_of(text, size=64)
    batch, candidates, found = shortlist.context.batch, shortlist.context.candidates, features(shortlist)
    keys = batch.words.key_hash[batch.word].tolist()
    words = [key if role == CONTENT else None for key, role in zip(keys, batch.role, strict=True)]
    spans = [words[first : first + length] for first, length in zip(candidates.first, candidates.length, strict=True)]
    scored = list(zip(spans, shortlist.probability.tolist(), strict=True))
    votes = Counter()
    for span, probability in scored:
        for word in span:
            votes[word] += probability
    for index, (one, own) in enumerate(scored):
        for name in RELATIONS:
            related = [p for other, p in scored if other is not one and plain_relation(one, other) == name]
            assert found[f"all_{name}"][index] == pytest.approx(log(1 + sum(related)), abs=1e-5)
            best = log((max(related, default=0) + 0.02) / (own + 0.02))
            assert found[f"best_{name}"][index] == pytest.approx(best, abs=1e-5)
        if None not in one:
            assert found["word_votes_max"][index] == pytest.approx(max(votes[word] for word in one) ** 0.5)


def test_directions_equal_matrix_products():
    random = np.random.default_rng(0)
    vectors, weight = random.normal(size=(9, 7)).astype(np.float32), random.random(50)
    row, group = random.integers(9, size=50), random.integers(4, size=50)
    sums = (np.eye(4)[group].T * weight) @ vectors[row]
    expected = np.vstack([sums / np.linalg.norm(sums, axis=1, keepdims=True), np.zeros(7)])
    assert _directions(vectors, row, weight, group, 5) == pytest.approx(expected, abs=1e-5)


def test_a_phrase_on_the_subject_is_nearer_to_the_text():
    shortlist = shortlist_of("The doctors gave antibiotics for the infection. Bacteria cause sepsis. I have a violin.")
    assert value(shortlist, "infect", "near_text") > value(shortlist, "violin", "near_text") + 0.2


def test_a_long_form_has_the_count_of_its_acronym():
    shortlist = shortlist_of("We use magnetic resonance imaging (MRI). MRI is safe. The cost of MRI is a worry.")
    assert value(shortlist, "magnet reson imag", "acronym_count") == pytest.approx(log(1 + 3))
    assert [value(shortlist, key, "defined_acronym") for key in ("mri", "cost")] == [True, False]


def test_a_training_document_does_not_see_its_own_choices():
    shortlist = shortlist_of(*["Saffron."] * 5)
    chosen = np.array([1, 1, 1, 0, 0])
    choices = Choices(entries(shortlist), shortlist.document, np.full(5, 0.25), chosen)
    record = Record.unpack(Record.empty().plus(choices).packed())
    unseen, seen = (dict(record.columns("own", choices.entries, less)) for less in (None, choices))
    assert unseen["own_phrase_surprise"] == pytest.approx([log((3 + 1.5) / (1.25 + 1.5))] * 5)
    assert seen["own_phrase_surprise"] == pytest.approx(np.log((3 - chosen + 1.5) / (1 + 1.5)))


def test_one_label_alone_is_no_record():
    keys = entries(shortlist_of("Saffron."))
    record = Record.empty().plus(Choices(keys, np.zeros(1, int), np.array([0.2]), np.ones(1)))
    assert not any(column.any() for _, column in record.columns("own", keys))
