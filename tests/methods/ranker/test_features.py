from math import log

import numpy as np
import pytest
from hypothesis import given, settings

from kpe_spark.kernels.lookup import Lookup
from kpe_spark.methods.ranker.features.familiarity import KeyphraseCounts, entries
from kpe_spark.methods.ranker.features.groups import LONGEST_KNOWN
from kpe_spark.methods.ranker.features.matrix import FIRST_FEATURES, SECOND_FEATURES
from kpe_spark.methods.ranker.model import bundled_ranker
from kpe_spark.text.keys import hash_texts
from tests.methods.ranker import plain
from tests.support import PAPER, any_text, candidate_keys, context_of, messy_text


def features(context, known=None):
    model = bundled_ranker("phrases")
    found = model.first_features(context, known or KeyphraseCounts(model.keyphrase_counts))
    return dict(zip(FIRST_FEATURES, found.matrix(FIRST_FEATURES).T, strict=True))


def assert_equal_to_the_plain_version(context):
    model, found = bundled_ranker("phrases"), features(context)
    rows = plain.first_features(context, model.keyphrase_counts, model.vectors, LONGEST_KNOWN)
    for index, row in enumerate(rows):
        assert {name: found[name][index] for name in found} == pytest.approx(
            {name: float(row[name]) for name in found}, abs=1e-4
        )


@settings(max_examples=40)
@given(messy_text, messy_text)
def test_the_kernels_equal_the_plain_version(title, text):
    assert_equal_to_the_plain_version(context_of(text, title=title))


def test_the_kernels_equal_the_plain_version_on_a_paper():
    assert_equal_to_the_plain_version(context_of(PAPER))


def test_a_books_counts_are_read_as_a_long_papers():
    context = context_of("A heat pump. " * 15_000)  # 60,000 tokens
    found, index = features(context), candidate_keys(context).index("heat pump")
    for name, value in {"count": 7500, "word_count_mean": 7500, "document_length": LONGEST_KNOWN}.items():
        assert found[name][index] == pytest.approx(log(1 + value))


# With the title, 24 tokens: "heat pump" at 0, 4 and 12, and "pump" also at 17.
TITLE, TEXT = (
    "Heat pumps",
    "The new heat pump is quiet. We like the heat pump design. A pump needs a bottle of clean oil",
)


@pytest.mark.parametrize(
    "key, name, value",
    [
        ("heat pump", "count", log(1 + 3)),
        ("heat pump", "count_of_greatest", 3 / 4),
        ("heat pump", "word_count_max", log(1 + 4)),
        ("heat pump", "share_of_word_count_mean", 3 / 3.5),
        ("heat pump", "in_title", log(1 + 1)),
        ("heat pump", "last_position", 12 / 24),
        ("heat pump", "after_modifier", 1 / 3),
        ("heat pump", "before_noun", 1 / 3),
        ("heat pump", "whole_phrase", 1 / 3),
        ("heat pump", "ends_with_plural", 1 / 3),
        ("heat pump", "extended_left", 1 / 3),
        ("heat pump", "share_of_head", 3 / 4),
        ("heat", "extended_right", 1),
        ("heat", "text_has_title", 1),
        ("heat", "text_sentence_share", (4 / 24) ** 0.5),
        ("new heat pump", "first_token", log(1 + 3)),
        ("new heat pump", "word_in_title_mean", 2 / 3),
        ("new heat pump", "begins_with_adjective", 1),
        ("bottl of clean oil", "has_of", 1),
        ("bottl of clean oil", "word_length_mean", (log(7) + log(6) + log(4)) / 3),
        ("bottl of clean oil", "before_stop", 1),
    ],
)
def test_values_worked_out_on_paper(key, name, value):
    context = context_of(TEXT, title=TITLE)
    assert features(context)[name][candidate_keys(context).index(key)] == pytest.approx(value)


@given(any_text, any_text)
def test_features_are_finite_and_the_same_beside_any_neighbours(before, after):
    alone, among = features(context_of(PAPER[:700])), context_of(before, PAPER[:700], after)
    rows = slice(*among.candidates.offsets[1:3])
    for name, column in features(among).items():
        assert np.isfinite(column).all() and np.array_equal(column[rows], alone[name]), name


def test_names_are_distinct():
    assert len(set(SECOND_FEATURES)) == len(SECOND_FEATURES)


def test_a_training_document_does_not_see_its_own_labels():
    context = context_of("A heat pump.", "A heat pump.")
    keys = sorted(entries(["heat pump"]))
    known = KeyphraseCounts(Lookup.of(hash_texts(keys), np.full(len(keys), 5))).less_own([{"heat pump"}, set()])
    found = features(context, known)
    phrase = np.array(candidate_keys(context)) == "heat pump"
    for name in ("keyphrase_count", "word_keyphrase_count_min", "last_word_ends_keyphrases"):
        assert found[name][phrase] == pytest.approx([log(1 + 4), log(1 + 5)])
