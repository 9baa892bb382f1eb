"""This module explains any phrase on offer, whatever the method."""

from functools import cache

from kpe_spark.explain.case import Case
from kpe_spark.methods.common.reasons import Explainer, Explanation, Reason, candidate_at, occurrences_of
from kpe_spark.vocabulary.matching import BORROWED

_BORROWED = f"the method gave it no score, so it has {BORROWED:.0%} of that of its weakest word's best phrase"


def explainer(case: Case) -> Explainer:
    """Returns a function that explains a candidate or term on offer, by its number. The greatest effects come first."""
    of_candidates = cache(lambda: case.explaining.scores(case, case.method))  # an empty text has no average candidate

    def explain(offered: int) -> Explanation:
        candidate = _behind_term(case, offered) if case.pipeline.vocabulary else offered
        if candidate is None:
            return Explanation(None, None, [Reason("vocabulary", _BORROWED)])
        found = of_candidates()(candidate)
        reasons = sorted(found.reasons, key=lambda reason: -abs(reason.effect or 0))
        if case.pipeline.vocabulary:
            reasons.insert(0, Reason("vocabulary", f"has the score of {case.name_of(candidate)}"))
        return found._replace(reasons=reasons)

    return explain


def _behind_term(case: Case, term: int) -> int | None:
    """Returns the candidate whose score a term has. That may be a shorter label, inside a mention."""
    for first, length in zip(*occurrences_of(case.offered.candidates, term), strict=True):
        for size in range(length, 0, -1):
            for start in range(first, first + length - size + 1):
                found = candidate_at(case.context.candidates, start, size)
                if found is not None and case.scores[found] == case.offered_scores[term]:
                    return found
    return None
