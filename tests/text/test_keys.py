import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem import PorterStemmer

from kpe_spark.languages.english import plurals
from kpe_spark.text.analysis import phrase_keys
from kpe_spark.text.keys import as_shown, hash_texts, keys_of_words
from kpe_spark.text.strings import Strings
from scripts.shared_data import ENGLISH, labelled
from tests.support import needs_corpora

ENDINGS = """s es ies sses ed eed ied ing y ly ational tional enci anci izer bli alli entli eli ousli ization ation ator
alism iveness fulness ousness aliti iviti biliti fulli logi icate ative alize iciti ical ful ness al ance ence er ic
able ible ant ement ment ent sion tion ou ism ate iti ous ive ize e ll at bl iz""".split()


def assert_stems_are_nltks(words):
    singulars = keys_of_words(Strings.of(words), ENGLISH, stemmed=True).to_list()
    assert keys_of_words(Strings.of(words), ENGLISH).to_list() == list(map(PorterStemmer().stem, singulars))


@given(
    st.lists(st.tuples(st.text("abcdeilnorstuwxyzé1", min_size=1, max_size=6), *[st.sampled_from(["", *ENDINGS])] * 2))
)
def test_stems_equal_nltks_on_made_up_words(parts):
    assert_stems_are_nltks(["".join(word) for word in parts])


def test_stems_equal_nltks_on_its_exceptions():
    assert_stems_are_nltks([*PorterStemmer().pool, "dies", "died", "flies", "spied", "as", "geology"])


@needs_corpora
def test_stems_equal_nltks_on_real_words():
    text = " ".join(row["text"] for name in ("semeval2010.train", "duc.train") for row in labelled(name))
    assert_stems_are_nltks(sorted(set(re.findall(r"\w+", text.lower()))))


@pytest.mark.parametrize(
    "key, variants",
    [
        ("real time system", ["real-time systems", "Real time system", "REAL\u2011TIME\nSYSTEM"]),
        ("inform", ["information", "infor-\nmation", "infor\u00admation", "infor\u00ad\nmation"]),
        ("rule base filter", ["rule-\nbased ﬁlters", "rule based filter"]),
        ("agent goal", ["agent's goal", "agent\u2019s goals"]),
        ("café", ["Café", "cafe\u0301"]),
        ("c++", ["C++"]),
        ("transgen mous", ["transgenic mice", "Transgenic mouse"]),
        ("covari matrix", ["covariance-matrices", "covariance matrix"]),
        ("meta analysi", ["meta-analyses", "meta-analysis"]),
        ("coronaviru", ["coronaviruses", "coronavirus"]),
        ("grandchild", ["grandchildren's", "grandchild"]),
        ("specimen", ["specimens", "specimen"]),
        ("pumic", ["pumice"]),
    ],
)
def test_variants_share_a_key(key, variants):
    assert phrase_keys(variants, ENGLISH) == [key] * len(variants)


def test_stems_are_not_stemmed_again():
    assert phrase_keys(["databas", "multi-databas"], ENGLISH, stemmed=True) == ["databas", "multi databas"]


@pytest.mark.parametrize(
    "raw, shown",
    [
        ("tidal\r\n  turbine", "tidal turbine"),
        ("infor-\nmation", "information"),
        ("IL-\n6", "IL-6"),
        ("ﬁlter", "filter"),
    ],
)
def test_shown_form(raw, shown):
    assert as_shown(raw, ENGLISH) == shown


def plain_hash(key):
    total = 0
    for part in key.split():
        value = 0xCBF29CE484222325
        for char in part:
            value = (value ^ ord(char)) * 0x100000001B3 % 2**64
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        value = (value ^ value >> 27) * 0x94D049BB133111EB % 2**64
        total = (total * 0x9E3779B97F4A7C15 + (value ^ value >> 31)) % 2**64
    return total


@given(st.lists(st.text("abé🌋 ", max_size=12)))
def test_the_hash_that_stored_models_hold_never_changes(keys):
    assert hash_texts(keys).tolist() == list(map(plain_hash, keys))


def test_each_irregular_plural_gives_its_singular():
    whole, endings = ([rule.split(">") for rule in rules.split()] for rules in (plurals._WHOLE_WORDS, plurals._ENDINGS))
    pairs = whole + endings + [["zq" + plural, "zq" + singular] for plural, singular in endings]
    pairs += [["zq" + plural] * 2 for plural, _ in whole]
    assert phrase_keys([plural for plural, _ in pairs], ENGLISH, stemmed=True) == [singular for _, singular in pairs]
    assert max(len(singular) - len(plural) for plural, singular in pairs) == plurals.MOST_LETTERS_ADDED
