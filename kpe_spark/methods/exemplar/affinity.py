"""Section 5 relates a document's terms. The result is a symmetric matrix of affinities from 0 to 1."""

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.tables.wikipedia import Wikipedia


def cooccurrence(term_of_word: Array, terms: int, window: int) -> Array:
    """Returns how often two terms are within `window` words. Stop words, which are term -1, keep their places."""
    cells = []
    for distance in range(1, window):
        left, right = term_of_word[:-distance], term_of_word[distance:]
        cells.append((left * terms + right)[(left >= 0) & (right >= 0) & (left != right)])
    counts = np.bincount(np.concatenate(cells), minlength=terms * terms).reshape(terms, terms)
    return _scaled(counts + counts.T)


def by_wikipedia(wikipedia: Wikipedia, measure: str, key_hash: Array, sigma: float | None) -> Array:
    """Relates terms by a measure from Wikipedia. A term that Wikipedia lacks is related to nothing."""
    known = np.flatnonzero(wikipedia.terms.pages[wikipedia.terms.find(key_hash)])
    i, j = (known[index] for index in np.triu_indices(len(known), 1))
    values = wikipedia.measure(measure, key_hash, i, j)
    if measure in ("euc", "ngd"):
        values = similarity_of_distance(values, sigma)
    elif measure != "cos":
        values = affinity_of_pmi(values)
    affinity = np.zeros((len(key_hash), len(key_hash)))
    affinity[i, j] = affinity[j, i] = values
    return _scaled(affinity)


def similarity_of_distance(d: Array, sigma: float | None) -> Array:
    """Applies formula 7. No one sigma suits both distances, or two sizes of Wikipedia, so by default it is their
    median.
    """
    if sigma is None:
        measured = d[(d > 0) & (d < np.inf)]
        sigma = float(np.median(measured)) if len(measured) else 1.0
    with np.errstate(over="ignore"):
        return np.exp(-((d / sigma) ** 2) / 2)


def affinity_of_pmi(pmi: Array) -> Array:
    """Returns log2(1 + ratio), which is near a high PMI, is 0 for no count, and keeps negative values in order."""
    return np.logaddexp2(0, pmi)


def of_groups(affinity: Array, membership: Array) -> Array:
    """Relates two noun groups by the mean affinity of their terms, with 1 for a term that they share."""
    shares = membership / np.maximum(membership.sum(axis=1, keepdims=True), 1)
    above = np.triu(shares @ (affinity + np.eye(len(affinity))) @ shares.T, 1)
    return _scaled(above + above.T)


def _scaled(affinity: Array) -> Array:
    return affinity / (affinity.max(initial=0) or 1)
