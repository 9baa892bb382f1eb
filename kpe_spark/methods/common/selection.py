"""This module goes from scores to each document's best candidates, in order."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array, best_of_each, group_sums, kth_greatest, offsets_of, ranges

LEFT_OUT = -np.inf  # the score of a candidate that is no result, however few the others
_SORTED_BY_INSERTION = 64


class Selection(NamedTuple):
    offsets: Array  # for each document, its keyphrases
    candidate: Array
    score: Array
    key: Array  # of Python strings


def select(
    context: Context, scores: Array, cut: Callable[[Array], int], top_k: int | None, min_score: float | None = None
) -> Selection:
    """Returns the `top_k` best of each document, or with None the method's own `cut`. Ties are broken by key."""
    candidates = context.candidates
    wanted, threshold = _thresholds(scores, candidates.offsets, cut, top_k)
    if min_score is not None:
        wanted = np.minimum(wanted, group_sums(scores >= min_score, candidates.offsets))

    # Keys become strings only for those that reach their document's threshold.
    finalist = np.flatnonzero((scores >= threshold[candidates.document]) & (scores > LEFT_OUT))
    document = candidates.document[finalist]
    keys = np.array(candidates.keys(context.batch, finalist), object)
    offsets = document.searchsorted(np.arange(len(wanted) + 1))
    if (most := int(np.diff(offsets).max(initial=0))) <= _SORTED_BY_INSERTION:
        order = best_of_each(scores[finalist], offsets, most)[0]
    else:
        order = np.lexsort((-scores[finalist], document))
    tied = (np.diff(scores[finalist][order]) == 0) & (np.diff(document) == 0)
    # Sorting strings is slow, so only the documents with a tie do.
    redone = np.flatnonzero(np.isin(document, document[1:][tied]))
    order[redone] = redone[np.lexsort((keys[redone], -scores[finalist[redone]], document[redone]))]
    order = order[ranges(offsets[:-1], wanted)]
    return Selection(offsets_of(wanted), finalist[order], scores[finalist[order]], keys[order])


def best_expected_f1(ranked_probabilities: Array) -> int:
    """Returns the number of phrases that gives the best F1 to be expected."""
    expected_hits = np.cumsum(ranked_probabilities)
    return int(np.argmax(expected_hits / (np.arange(1, len(expected_hits) + 1) + expected_hits[-1]))) + 1


def _thresholds(scores: Array, offsets: Array, cut: Callable[[Array], int], top_k: int | None) -> tuple[Array, Array]:
    """Returns, for each document, how many phrases it gets and the score of the last of them."""
    wanted, threshold = group_sums(scores > LEFT_OUT, offsets), np.zeros(len(offsets) - 1)
    if top_k is not None and top_k <= _SORTED_BY_INSERTION:
        return np.minimum(wanted, top_k), kth_greatest(scores, offsets, top_k)
    for document in np.flatnonzero(wanted):
        ranked = np.sort(scores[offsets[document] : offsets[document + 1]])[::-1][: wanted[document]]
        wanted[document] = cut(ranked) if top_k is None else min(top_k, len(ranked))
        threshold[document] = ranked[wanted[document] - 1]
    return wanted, threshold
