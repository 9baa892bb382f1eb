import re

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from kpe_spark.text.fixed_pairs import join_fixed_pairs
from kpe_spark.text.strings import Strings
from scripts.shared_data import ENGLISH

PAIRS = ENGLISH.tokens.fixed_pairs
LISTED = re.sub("[a-z]", lambda small: f"[{small[0]}{small[0].upper()}]", "|".join(PAIRS)).replace(" ", "[ \n\u00a0]")

phrases = st.sampled_from([*PAIRS, "in", "I", "on vitro", "in vitros", "type V", "é" * 40])
spelled = st.builds(
    lambda phrase, recase, gap: recase(phrase).replace(" ", gap),
    phrases,
    st.sampled_from([str, str.lower, str.upper, str.title]),
    st.sampled_from([" ", "\n", "\u00a0", "\t", "  "]),
)


@given(st.lists(spelled).map(" ".join))
@example(" ".join(PAIRS))
def test_the_kernel_joins_what_a_pattern_does(text):
    start, end = np.array([word.span() for word in re.finditer(r"\S+", text)], np.int32).reshape(-1, 2).T.copy()
    count = join_fixed_pairs(Strings.of([text]).chars, start, end, PAIRS)
    expected = [token.span() for token in re.finditer(rf"(?:{LISTED})(?!\S)|\S+", text)]
    assert list(zip(start[:count], end[:count], strict=True)) == expected
