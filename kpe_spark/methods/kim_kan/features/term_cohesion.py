"""Section 5.3 measures how much a candidate's words belong together, by a Dice coefficient for any number of words."""

import numpy as np

from kpe_spark.kernels.arrays import Array, offsets_of
from kpe_spark.methods.kim_kan.features.evidence import Evidence

DISCOUNTED = 0.9  # "they simply discounted simplex word cohesion by 10%"
REWEIGHTED = 0.1


def f9a(e: Evidence) -> Array:
    """F9a is the term cohesion of Park et al."""
    return _cohesion(e, e.candidates.count, DISCOUNTED)


def f9b(e: Evidence) -> Array:
    """F9b is that cohesion with TF normalised by candidate type."""
    return _cohesion(e, e.by_type(e.candidates.count), DISCOUNTED)


def f9c(e: Evidence) -> Array:
    """F9c is that cohesion with a different weight for each candidate type."""
    return _cohesion(e, e.candidates.count, REWEIGHTED)


def f9d(e: Evidence) -> Array:
    """F9d is that cohesion with both changes."""
    return _cohesion(e, e.by_type(e.candidates.count), REWEIGHTED)


def _cohesion(e: Evidence, tf: Array, simplex_weight: float) -> Array:
    """Returns |T| * log10(1 + f(T)) * f(T) / the sum of f(w) over the words w of T."""
    return np.where(e.simplex, simplex_weight, 1) * e.words * np.log10(1 + tf) * tf / _sum_of_word_counts(e)


def _sum_of_word_counts(e: Evidence) -> Array:
    first, length, link, _ = e.candidates.first_exact
    word_count = np.bincount(e.terms.ids)[e.terms.ids]
    before = offsets_of(word_count)
    return before[first + length] - before[first] - word_count[first + link] * (link > 0)
