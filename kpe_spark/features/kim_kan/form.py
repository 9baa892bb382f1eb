"""Section 5.4: what a candidate looks like."""

import re

import numpy as np

from kpe_spark.arrays import Array, group_sums
from kpe_spark.features.kim_kan.evidence import Evidence
from kpe_spark.text.acronyms import defined_acronyms
from kpe_spark.text.english.lexicon import SUFFIXES

_SUFFIX = re.compile(rf".{{2,}}?(?:{'|'.join(f'({spellings})' for spellings in SUFFIXES)})s?")
_BASE = 27  # more than the tags, and than the suffixes
_MODULUS = (1 << 24) - 3  # float32 holds whole numbers up to here; sequences of up to five are below it


def f10(e: Evidence) -> Array:
    """Acronym: is it an acronym that the document defines, or the long form of one?"""
    candidates = e.candidates
    first, length = defined_acronyms(e.batch)
    defining = np.isin(
        candidates.occurrence_first.astype(np.int64) << 8 | candidates.occurrence_length, first << 8 | length
    )
    return group_sums(defining, candidates.occurrence_offsets) > 0


def f11(e: Evidence) -> Array:
    """POS sequence, as a category."""
    return _sequence(e, e.batch.tag)


def f12(e: Evidence) -> Array:
    """Suffix sequence, as a category."""
    matches = map(_SUFFIX.fullmatch, e.batch.words.folded.to_list())
    suffix = np.array([match.lastindex if match else 0 for match in matches], np.int64)
    return _sequence(e, suffix[e.batch.word])


def f13(e: Evidence) -> Array:
    """Length, in words."""
    return e.words


def _sequence(e: Evidence, of_token: Array) -> Array:
    """The values of the tokens of a candidate's first exact match, as the digits of one number."""
    first, length, _, _ = e.candidates.first_exact
    code = np.zeros(len(first), np.int64)
    for place in range(length.max(initial=0)):
        longer = length > place
        code[longer] = (code[longer] * _BASE + of_token[first[longer] + place] + 1) % _MODULUS
    return code
