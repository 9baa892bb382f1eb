"""Kim & Kan's Table 1, mostly with its own examples."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kpe_spark import Extractor
from kpe_spark.candidates import word_classes
from kpe_spark.methods.kim_kan import noun_phrases
from kpe_spark.methods.kim_kan.rules import RULES, select_candidates
from kpe_spark.text.analysis import analyse
from kpe_spark.text.keys import hash_texts
from scripts.shared_data import ENGLISH
from tests.support import any_text


def counts(text, *rules):
    batch = analyse([""], [text], ENGLISH)
    candidates = select_candidates(batch, rules)
    return dict(zip(candidates.keys(batch, np.arange(len(candidates))), candidates.count.tolist(), strict=True))


def test_rule_1_asks_two_occurrences_of_a_word_and_one_of_a_phrase():
    text = "The pump is near a valve. The pump has a copper tank."
    assert counts(text, 5) == {"pump": 2, "valv": 1, "copper tank": 1}
    assert counts(text, 1, 5) == {"pump": 2, "copper tank": 1}


def test_rule_2_allows_three_words_or_four_with_a_preposition():
    text = "We have a synchronous concurrent program. It is a large synchronous network program."
    assert set(counts(text, 5)) - set(counts(text, 2, 5)) == {"larg synchron network program"}
    text = "It is a model of multiagent interaction. It is a simple model of social behaviour."
    assert set(counts(text, 5, 6)) - set(counts(text, 2, 5, 6)) == {"simpl model of social behaviour"}
    assert "model of multiag interact" in counts(text, 2, 5, 6)


def test_rule_3_joins_an_of_phrase_with_its_compound():
    text = "The quality of service is low. The service quality is poor. We want a quality-of-service."
    assert counts(text, 5, 6) == {"qualiti": 2, "servic": 2, "qualiti of servic": 2, "servic qualiti": 1}
    assert counts(text, 3, 5, 6) == {"qualiti": 2, "servic": 2, "servic qualiti": 3}
    assert counts("The quality-of-service is low. The service quality is poor.", 3, 5) == {"servic qualiti": 2}
    assert "state of the art method" in counts("We use a state-of-the-art method.", 3, 5)
    assert "past encount histori" in counts("We keep a history of past encounters.", 3, 5, 6)


def test_rule_4_joins_a_possessive_with_its_of_phrase():
    text = "The agent's goal is clear. The goal of agents is hidden."
    assert counts(text, 5, 6) == {"agent": 2, "goal": 2, "goal of agent": 1}
    assert counts(text, 4, 5, 6) == {"agent": 2, "goal": 2, "goal of agent": 2}
    assert counts(text + " The agent goal is ours.", 3, 4, 5, 6)["agent goal"] == 3


def test_rule_5_takes_adjectives_and_nouns_that_end_in_a_noun():
    text = "The very effective algorithm runs quickly. It is effective. Its complexity is low."
    assert counts(text, 5) == {"effect algorithm": 1, "complex": 1}


def test_rule_6_takes_a_prepositional_phrase_and_both_halves():
    text = "The pump is an incentive for social cooperation."
    assert counts(text, 6) == {"incent": 1, "incent for social cooper": 1, "social cooper": 1}
    assert counts(text, 5) == {"pump": 1, "incent": 1, "social cooper": 1}


def test_variants_are_one_result_with_all_their_spans():
    text = "The quality of service is low. The service quality is poor. The quality of service is ours."
    [found] = [keyphrase for keyphrase in Extractor("kim-kan").extract(text) if " " in keyphrase.key]
    assert (found.phrase, found.key) == ("quality of service", "servic qualiti")
    assert [text[start:end] for _, start, end in found.spans] == re.findall("quality of service|service quality", text)
    for stop_phrase in ("Quality of Service", "service quality"):
        assert all(" " not in found.key for found in Extractor("kim-kan", stop_phrases=stop_phrase).extract(text))


@given(any_text, st.sets(st.sampled_from(RULES)))
def test_each_key_is_the_one_that_was_hashed(text, rules):
    batch = analyse(["", ""], [text, "The goal of agents is the agent's goal-of-life. " + text], ENGLISH)
    candidates = select_candidates(batch, tuple(sorted(rules)))
    assert hash_texts(candidates.keys(batch, np.arange(len(candidates)))).tolist() == candidates.key_hash.tolist()


@pytest.mark.parametrize("longest", [(3, 4), (10, 10)])
@given(st.text("NNNAAOPX", max_size=25))
def test_the_kernels_equal_regular_expressions(longest, letters):
    batch = analyse([""], [" ".join("pump" for _ in letters)], ENGLISH)
    classes = np.array(["NAOP.X".index(letter) for letter in letters], np.uint8)
    found = noun_phrases.find_occurrences(batch, classes, [word_classes.OF], *longest, halves_only=False)

    phrases = [match.span() for match in re.finditer("[AN]*N", letters)]
    linked = [(a, b, d) for a, b in phrases for c, d in phrases if letters[b:c] == "O"]
    expected = [
        (start, end - start, 0, (start, end) == (a, b))
        for a, b in phrases
        for start in range(a, b)
        for end in range(start + 1, min(b, start + longest[0]) + 1)
    ] + [
        (start, end - start, b - start, (start, end) == (a, d))
        for a, b, d in linked
        for start in range(a, b)
        for end in range(b + 2, min(d, start + longest[1]) + 1)
    ]
    assert list(zip(*(array.tolist() for array in found), strict=True)) == sorted(expected)
