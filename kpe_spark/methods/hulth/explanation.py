"""This module explains the scores of `hulth`."""

import numpy as np

from kpe_spark.methods.common.linear import against_the_average, facts_of
from kpe_spark.methods.common.reasons import LOG_ODDS, Explainer, Scored
from kpe_spark.methods.hulth import method as hulth

_HULTH_WORDS = {
    "count": "occurs {count}",
    "df": "the IDF table has it in {documents}",
    "first_position": "first occurs {first}",
    "tags": "has the form {grammar}",
}


def hulth_explainer(case: Scored, method: hulth.Hulth) -> Explainer:
    features, columns = hulth.features(case.context), list(hulth.FEATURES)

    def words(name: str, candidate: int) -> str:
        return _HULTH_WORDS[name].format(**facts_of(case, candidate, features[columns.index(name), candidate]))

    terms = np.array(method.log_odds.terms(features))
    return against_the_average(LOG_ODDS, method.log_odds.bias, terms, columns, words)
