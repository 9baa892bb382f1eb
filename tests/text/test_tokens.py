import re

import numba
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kpe_spark.text.characters import SPACE, classify
from kpe_spark.text.clitics import LONGEST_CLITIC, clitic_at, clitic_table
from kpe_spark.text.strings import Strings
from kpe_spark.text.tokens import tokenise
from scripts.shared_data import ENGLISH
from tests.support import any_text


def spans(text):
    chars = Strings.of([text]).chars
    found = tokenise(chars, classify(chars), ENGLISH.tokens)
    return list(zip(found.start.tolist(), found.end.tolist(), strict=True))


def tokens(text):
    return [text[start:end] for start, end in spans(text)]


@pytest.mark.parametrize(
    "word",
    [
        *"IL-6 HbA1c C++ C# .NET Node.js ASP.NET R&D time-of-flight retry_budget CD4+ TCP/IP O'Brien".split(),
        *"3.14 10,000 10:30 U.S. e.g. café cafe\u0301 co\u00adoperate ﬁlter β-catenin".split(),
        *"Ca(OH)2 Fe(III) Ca10(PO4)6(OH)2 SU(2) Cr(VI)-reducing".split(),
        *["in vitro", "In\nSitu", "type I", "Down syndrome", "a priori"],
        *["https://example.org/a?b=c", "infor-\nmation", "infor-\r\n  mation"],
    ],
)
@pytest.mark.parametrize("before, after", [("", ""), ("(", ")"), ("see ", ", then"), ('the "', '" one')])
def test_stays_whole(word, before, after):
    if word[0] == "." and before.endswith('"'):
        before, after = before[:-1], after[1:]
    assert word in tokens(before + word + after)


@pytest.mark.parametrize(
    "text, expected",
    [
        ("System(GPS) O(N) ACM(2009) CPU(s)", "System|(|GPS|)|O|(|N|)|ACM|(|2009|)|CPU|(|s|)"),
        ("type i, in situations, in\n\nvivo", "type|i|,|in|situations|,|in|vivo"),
        ("We use C++.", "We|use|C++|."),
        ("It ended.Then more", "It|ended|.|Then|more"),
        ("the agent's goal", "the|agent|'s|goal"),
        ("the agents\u2019 goals", "the|agents|\u2019|goals"),
        ("don't", "do|n't"),
        ("a+b", "a|+|b"),
        ("red,green", "red|,|green"),
        ("E. coli grows", "E.|coli|grows"),
        ("wait... what", "wait|...|what"),
        ("pre- and post-war", "pre|-|and|post-war"),
        ("one\u2014two", "one|\u2014|two"),
        ("_outdoor unit_", "_|outdoor|unit|_"),
        ("cells&nbsp;grow", "cells|&|nbsp|;|grow"),
        ("growth¹² growth.7 growth2,3 growth8\u201310", "growth|¹²|growth|.|7|growth|2|,|3|growth|8\u201310"),
        ("m² python3.11 Notch1, HIV\u20131", "m²|python3.11|Notch1|,|HIV\u20131"),
        ("broken-\n\nparagraph", "broken|-|paragraph"),
    ],
)
def test_splits(text, expected):
    assert tokens(text) == expected.split("|")


def test_offsets_count_code_points():
    assert spans("🌋 ash") == [(0, 1), (2, 5)]


@given(any_text)
def test_tokens_are_ordered_and_cover_all_but_space(text):
    found = spans(text)
    edges = [edge for span in found for edge in span]
    assert edges == sorted(edges) and all(0 <= start < end <= len(text) for start, end in found)
    covered = {at for start, end in found for at in range(start, end)}
    visible = classify(Strings.of([text]).chars) < SPACE
    assert {at for at in range(len(text)) if visible[at]} <= covered
    assert not any("\0" in token for token in tokens(text))


@given(any_text, any_text)
def test_neighbouring_fields_do_not_change_the_tokens(first, second):
    assert tokens(f"{first}\0{second}") == tokens(first) + tokens(second)


kernel_clitic_at = numba.njit(clitic_at)


@given(st.lists(st.sampled_from([*"'’ .nNtTsSrReElLx1", "n't", "'ll", "'re"]), max_size=12).map("".join))
def test_the_kernel_finds_the_clitics_that_a_pattern_does(text):
    chars, table = Strings.of([text + " " * LONGEST_CLITIC]).chars, clitic_table(ENGLISH.tokens.clitics)
    pattern = re.compile(r"(?i)(?:['’](?:s|d|m|re|ve|ll)|(?<=\wn)['’]t)(?!\w)")
    for at in (at for at, char in enumerate(text) if char in "'’"):
        assert (kernel_clitic_at(chars, classify(chars), at, table) >= 0) == bool(pattern.match(text, at))
