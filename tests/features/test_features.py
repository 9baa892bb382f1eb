from math import log

import numpy as np
import pytest
from hypothesis import given

from kpe_spark.features.familiarity import KeyphraseCounts, entries, familiarity
from kpe_spark.features.matrix import feature_names, first_columns
from kpe_spark.lookup import Lookup
from kpe_spark.methods.ranker.model import bundled_ranker
from kpe_spark.text.keys import hash_texts
from tests.support import PAPER, any_text, candidate_keys, context_of


def features(context):
    return dict(first_columns(context, KeyphraseCounts(bundled_ranker("phrases").keyphrase_counts)))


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
    first, second = feature_names()
    assert len({*first, *second}) == len(first) + len(second)


def test_a_training_document_does_not_see_its_own_labels():
    context = context_of("A heat pump.", "A heat pump.")
    keys = sorted(entries(["heat pump"]))
    known = KeyphraseCounts(Lookup.of(hash_texts(keys), np.full(len(keys), 5))).less_own([{"heat pump"}, set()])
    found = dict(familiarity(context, known))
    phrase = np.array(candidate_keys(context)) == "heat pump"
    for name in ("keyphrase_count", "word_keyphrase_count_min", "last_word_ends_keyphrases"):
        assert found[name][phrase] == pytest.approx([log(1 + 4), log(1 + 5)])
