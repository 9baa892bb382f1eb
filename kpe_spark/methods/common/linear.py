"""This module gives the reasons behind a score that is a plain sum over features."""

from collections.abc import Callable, Sequence

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.reasons import (
    Explainer,
    Explanation,
    Reason,
    Scored,
    counted,
    listed,
    occurrences_of,
    times,
)


def against_the_average(
    combined_as: str, bias: float, terms: Array, columns: Sequence[str], words: Callable[[str, int], str]
) -> Explainer:
    """Explains a candidate beside the average one.

    `terms` has a row for each column, with what it adds for each candidate.
    """
    average = terms.mean(axis=1)

    def explain(candidate: int) -> Explanation:
        effects = terms[:, candidate] - average
        reasons = [
            Reason(name, words(name, candidate), float(effects[np.array(columns) == name].sum()))
            for name in dict.fromkeys(columns)
        ]
        return Explanation(combined_as, bias + float(average.sum()), reasons)

    return explain


def facts_of(case: Scored, candidate: int, value: float) -> dict[str, object]:
    """Returns words for a candidate, and for the value of one of its features, to fill a template with."""
    first, length = occurrences_of(case.context.candidates, candidate)
    return {
        "count": times(len(first)),
        "first": case.place_of(first[0]),
        "last": case.place_of(first[-1]),
        "sections": listed(case.sections_of(candidate) or ["the body alone"]),
        "grammar": case.grammar(first[0], length[0]),
        "value": value,
        "no": "" if value else "not ",
        "times": times(value),
        "words": counted(value, "word"),
        "sections_shared": counted(value, "key section"),
        "documents": counted(value, "document"),
    }
