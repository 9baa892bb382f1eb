from itertools import pairwise

import numpy as np
import pytest

from kpe_spark.methods.common.selection import select
from kpe_spark.methods.ranker.method import Ranker
from tests.support import PAPER, candidate_keys, context_of


def those_tied_for_best(ranked_scores):
    return int(np.sum(ranked_scores == ranked_scores[0]))


@pytest.mark.parametrize("top_k", [1, 10, 64, 65, 1000, None])
@pytest.mark.parametrize("levels", [3, 10**9])
def test_equals_a_sort_by_score_and_key(top_k, levels):
    context = context_of(PAPER, "", "A heat pump.", PAPER[:400])
    scores = np.random.default_rng(0).integers(levels, size=len(context.candidates)).astype(float)
    scored = list(zip((-scores).tolist(), candidate_keys(context), strict=True))
    expected = [sorted(scored[start:end]) for start, end in pairwise(context.candidates.offsets)]
    expected = [ranked[:top_k] if top_k else [p for p in ranked if p[0] == ranked[0][0]] for ranked in expected]

    selection = select(context, scores, those_tied_for_best, top_k)
    found = list(zip((-selection.score).tolist(), selection.key, strict=True))
    assert [found[start:end] for start, end in pairwise(selection.offsets)] == expected


def test_the_rankers_own_cut_stops_where_the_scores_fall():
    assert Ranker().cut(np.array([0.9, 0.8, 0.7, 0.1, 0.05])) == 3
