"""The explanation of any phrase on offer, whatever the method."""

from collections.abc import Callable
from functools import cache
from typing import Any

from kpe_spark.explain import linear
from kpe_spark.explain.case import Case, Explanation, Reason, candidate_at, occurrences_of
from kpe_spark.explain.exemplar import exemplar_explainer
from kpe_spark.explain.ranker import ranker_explainer
from kpe_spark.methods.exemplar.method import Exemplar
from kpe_spark.methods.hulth import Hulth
from kpe_spark.methods.kim_kan.method import KimKan
from kpe_spark.methods.ranker.method import Ranker
from kpe_spark.methods.textrank import TextRank
from kpe_spark.methods.tfidf import Tfidf
from kpe_spark.vocabulary.matching import BORROWED

_EXPLAINERS: dict[type, Callable[[Case, Any], linear.Explainer]] = {
    Ranker: ranker_explainer,
    KimKan: linear.kim_kan_explainer,
    Hulth: linear.hulth_explainer,
    Tfidf: linear.tfidf_explainer,
    TextRank: linear.textrank_explainer,
    Exemplar: exemplar_explainer,
}
_BORROWED = f"the method gave it no score, so it has {BORROWED:.0%} of that of its weakest word's best phrase"


def explainer(case: Case) -> linear.Explainer:
    """It takes the number of one of the candidates, or terms, on offer. The greatest effects come first."""
    method = case.pipeline.method
    of_candidates = cache(lambda: _EXPLAINERS[type(method)](case, method))  # an empty text has no average candidate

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
    """The candidate whose score it has. That may be a shorter label, inside a mention."""
    for first, length in zip(*occurrences_of(case.offered.candidates, term), strict=True):
        for size in range(length, 0, -1):
            for start in range(first, first + length - size + 1):
                found = candidate_at(case.context.candidates, start, size)
                if found is not None and case.scores[found] == case.offered_scores[term]:
                    return found
    return None
