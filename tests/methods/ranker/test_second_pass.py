from collections import Counter
from itertools import pairwise
from math import log

import numpy as np
import pytest
from hypothesis import given

from kpe_spark.kernels.lookup import Lookup
from kpe_spark.methods.ranker.features.familiarity import KeyphraseCounts
from kpe_spark.methods.ranker.features.matrix import SECOND_FEATURES, first_features, second_features
from kpe_spark.methods.ranker.features.second_pass.record import Choices, Record, entries, record_names
from kpe_spark.methods.ranker.features.second_pass.rivals import RELATIONS
from kpe_spark.methods.ranker.features.second_pass.shortlist import Length, Shortlist
from kpe_spark.tables.ngram_table import bundled_table
from kpe_spark.tables.word_vectors import bundled_vectors
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.words import CONTENT
from scripts.shared_data import ENGLISH
from tests.methods.ranker.plain import occurrences
from tests.support import ABSTRACTS, PAPER, any_text, candidate_keys, context_of


def shortlist_of(*texts, size=40, title=""):
    """With probabilities that follow from the keys alone."""
    context = context_of(*texts, title=title)
    return Shortlist.of(context, (context.candidates.key_hash % np.uint64(997) + 1) / 1000, Length(size))


def features(shortlist):
    vectors, has_vector = bundled_vectors().of_words(shortlist.context.batch.words.key_hash)
    first = first_features(shortlist.context, KeyphraseCounts(Lookup.empty()), has_vector)
    return dict(
        zip(SECOND_FEATURES, second_features(first, shortlist, vectors, {}).matrix(SECOND_FEATURES).T, strict=True)
    )


def value(shortlist, key, name):
    return features(shortlist)[name][shortlist.chosen.tolist().index(candidate_keys(shortlist.context).index(key))]


@pytest.mark.parametrize(
    "length", [Length(1), Length(8), Length(64), Length(64, 5, 0.7), Length(3, 9, 0.9), Length(9, 0, 0.9)]
)
def test_the_shortlist_is_each_documents_best_and_ties_go_to_the_earlier(length):
    context = context_of(PAPER, "", "A heat pump.", PAPER[:400])
    scores = np.random.default_rng(0).integers(1, 9, len(context.candidates)) / 10
    ranked = (
        sorted(range(*bounds), key=lambda index: -scores[index]) for bounds in pairwise(context.candidates.offsets)
    )
    best = (pair for indices in ranked for pair in enumerate(indices[: length.most]))
    expected = [index for rank, index in best if rank < length.fewest or scores[index] > length.floor]
    assert Shortlist.of(context, scores, length).chosen.tolist() == expected


@given(any_text, any_text)
def test_features_are_finite_and_the_same_beside_any_neighbours(before, after):
    alone, among = features(shortlist_of(PAPER[:700])), shortlist_of(before, PAPER[:700], after)
    rows = slice(*among.offsets[1:3])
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
    batch, found = shortlist.context.batch, features(shortlist)
    keys = batch.words.key_hash[batch.word].tolist()
    words = [key if role == CONTENT else None for key, role in zip(keys, batch.role, strict=True)]
    spans = [words[first:end] for first, end in zip(shortlist.first, shortlist.end, strict=True)]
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


@pytest.mark.parametrize("title, text", [("", PAPER), (ABSTRACTS[0]["title"], ABSTRACTS[0]["text"])], ids=range(2))
def test_meaning_and_placing_equal_a_plain_version(title, text):
    shortlist = shortlist_of(text, title=title)
    batch, found, table = shortlist.context.batch, features(shortlist), bundled_table(ENGLISH.background.idf)
    keys, size = batch.words.key_hash[batch.word], len(batch.word)
    vectors = bundled_vectors().of_words(keys)[0] / 127  # by token, and then zeros
    weight = (log(table.documents + 1) - np.log1p(table.df[keys])) * (batch.role == CONTENT)

    def unit(vector):
        return vector / np.sqrt(vector @ vector + 1e-9)

    def mean_of(tokens):
        return unit(weight[tokens] @ vectors[:-1][tokens])

    phrases = np.array([mean_of(slice(*span)) for span in zip(shortlist.first, shortlist.end, strict=True)])
    topics = {
        "text": mean_of([keys.tolist().index(key) for key in keys]),
        "title": mean_of(batch.section == Section.TITLE),
        "opening": mean_of(slice(40)),
        "shortlist": unit(shortlist.probability @ phrases),
    }
    for index, (first, end) in enumerate(zip(shortlist.first, shortlist.end, strict=True)):
        places = np.array([at for at, _ in occurrences(shortlist.context.candidates, shortlist.chosen[index])])
        sentences = np.flatnonzero(batch.sentence_start[: first + 1])
        expected = {
            **{f"near_{name}": phrases[index] @ topic for name, topic in topics.items()},
            **{f"nearer_{name}": (phrases[index] - phrases.mean(axis=0)) @ topic for name, topic in topics.items()},
            "head_near_text": vectors[end - 1] @ topics["text"],
            "first_word_near_text": vectors[first] @ topics["text"],
            "first_word_near_head": vectors[first] @ vectors[end - 1],
            **{f"count_in_first_{n}": log(1 + sum(places < n)) for n in (30, 100, 300)},
            "mean_position": places.mean() / size,
            "early_weight": log(sum(1 / (places + 5))),
            "first_sentence": log(len(sentences)),
            "place_in_sentence": log(1 + first - sentences[-1]),
        }
        for name, token, count in (
            ("first_word", first if end - first > 1 else size, 32),
            ("last_word", end - 1, 32),
            ("word_before", size if batch.sentence_start[first] else first - 1, 16),
            ("word_after", size if end == size or batch.sentence_start[end] else end, 16),
        ):
            expected |= {f"{name}_vector_{part}": vectors[token, part] for part in range(count)}
        assert {name: found[name][index] for name in expected} == pytest.approx(expected, abs=1e-4)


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
    unseen, seen = (
        dict(zip(record_names("own"), columns, strict=True))
        for columns in (record.columns(choices.entries), record.columns_less(choices))
    )
    assert unseen["own_phrase_surprise"] == pytest.approx([log((3 + 1.5) / (1.25 + 1.5))] * 5)
    assert seen["own_phrase_surprise"] == pytest.approx(np.log((3 - chosen + 1.5) / (1 + 1.5)))


def test_one_label_alone_is_no_record():
    keys = entries(shortlist_of("Saffron."))
    record = Record.empty().plus(Choices(keys, np.zeros(1, int), np.array([0.2]), np.ones(1)))
    assert not any(column.any() for column in record.columns(keys))
