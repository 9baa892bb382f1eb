from itertools import pairwise

import numpy as np
import pytest

from kpe_spark.text.analysis import analyse
from kpe_spark.text.sentences import ALL_CAPS, PLAIN, TITLE_CASE
from scripts.shared_data import ENGLISH


@pytest.mark.parametrize(
    "marked",
    [
        "The pump failed. |We replaced it! |Did it help? |Yes.",
        "See Fig. 3 and Eq. 2 for details.",
        "We use metals, e.g. copper, in the U.S. market.",
        "It was sold in the U.S. |The price rose.",
        'He said "stop." |Then he left.',
        "A line of wrapped prose that goes on well past the edge of the\nPage and ends here.",
        "First paragraph\n\n|second paragraph",
        "Bring these along to the workshop on the day\n|• a saw\n|• a drill",
        "The value is 3.14 today.",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    batch = analyse([""], [text], ENGLISH)
    starts = batch.tokens.start[batch.sentence_start] - batch.fields.start[1]
    assert [text[start:end] for start, end in pairwise([*starts, len(text)])] == marked.split("|")


def test_no_sentence_runs_from_one_field_into_the_next():
    batch = analyse(["heat", "water"], ["pump", "mill"], ENGLISH)
    assert batch.sentence_start.all()


@pytest.mark.parametrize(
    "text, case",
    [("THE GATE IS SHUT", ALL_CAPS), ("Heat Pumps for Cold Climates", TITLE_CASE), ("The LED is bright", PLAIN)],
)
def test_letter_case(text, case):
    assert np.unique(analyse([""], [text], ENGLISH).case).tolist() == [case]


def test_a_title_goes_on_over_a_line_break_but_not_over_a_control_character():
    assert analyse(["Tidal\nPower\0Plants"], [""], ENGLISH).sentence_start.tolist() == [True, False, True]
