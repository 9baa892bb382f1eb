"""Section 5.4 describes what a candidate looks like."""

import re

import numpy as np

from kpe_spark.features.scale import sequence_category
from kpe_spark.kernels.arrays import Array, group_sums
from kpe_spark.methods.kim_kan.features.evidence import Evidence
from kpe_spark.text.acronyms import defined_acronyms


def f10(e: Evidence) -> Array:
    """F10 tells whether it is an acronym that the document defines, or the long form of one."""
    candidates = e.candidates
    first, length = defined_acronyms(e.batch)
    defining = np.isin(
        candidates.occurrence_first.astype(np.int64) << 8 | candidates.occurrence_length, first << 8 | length
    )
    return group_sums(defining, candidates.occurrence_offsets) > 0


def f11(e: Evidence) -> Array:
    """F11 is its sequence of tags, as a category."""
    return _sequence(e, e.batch.tag)


def f12(e: Evidence) -> Array:
    """F12 is its sequence of suffixes, as a category."""
    matches = map(re.compile(e.batch.language.patterns.suffixes).fullmatch, e.batch.words.folded.to_list())
    suffix = np.array([match.lastindex if match else 0 for match in matches], np.int64)
    return _sequence(e, suffix[e.batch.word])


def f13(e: Evidence) -> Array:
    """F13 is its length in words."""
    return e.words


def _sequence(e: Evidence, of_token: Array) -> Array:
    exact = e.candidates.first_exact
    return sequence_category(of_token, exact.first, exact.length)
