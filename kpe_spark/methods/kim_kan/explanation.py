"""This module explains the scores of Kim & Kan's systems, and names the rule that dropped a phrase."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from kpe_spark.methods.common.classifiers import scaled_columns
from kpe_spark.methods.common.dropped import Rule
from kpe_spark.methods.common.linear import against_the_average, facts_of
from kpe_spark.methods.common.reasons import LOG_ODDS, SUM, Explainer, Scored, candidate_at, times
from kpe_spark.methods.kim_kan import rules
from kpe_spark.methods.kim_kan.features import column_names, feature_matrix
from kpe_spark.methods.kim_kan.method import KimKan

# For each of Kim & Kan's features. The fields are those of `facts_of`, and its own value.
KIM_KAN_WORDS = {
    "F1a": "occurs {whole} as a whole phrase, weighted by its rarity",
    "F1b": "occurs {count} in all, weighted by its rarity",
    "F1c": "occurs {inside} inside longer phrases",
    "F1d": "occurs {whole} as a whole phrase, against others of its length and weighted by its rarity",
    "F1e": "occurs {value:.1f} times as often as the average of its type",
    "F1f": "occurs {whole} as a whole phrase, weighted by its rarity in the n-gram counts",
    "F2": "first occurs {first}",
    "F3": "the key sections where it stands whole; it occurs in {sections}",
    "F4a": "is {no}in the related work",
    "F4b": "the key sections where it is inside longer phrases; it occurs in {sections}",
    "F4c": "occurs {times} in key sections",
    "F4d": "the weight of the sections where it stands whole; it occurs in {sections}",
    "F5": "last occurs {last}",
    "F6": "shares {sections_shared} with another candidate",
    "F7a": "is {no}in the collection of titles",
    "F7b": "is in {value:,.0f} of the collection's titles",
    "F8": "its contexts are like those of the leading phrases, with a cosine of {value:.2f}",
    "F9a": "its words keep together, with a cohesion of {value:.2f}",
    "F9b": "its words keep together, with a cohesion of {value:.2f} for its type",
    "F9c": "its words keep together, with a weighted cohesion of {value:.2f}",
    "F9d": "its words keep together, with a weighted cohesion of {value:.2f} for its type",
    "F10": "is {no}an acronym that the text defines, or its long form",
    "F11": "has the form {grammar}",
    "F12": "the endings of its words",
    "F13": "has {words}",
}
_PAPERS_RULES = {
    rules.FREQUENCY: "Rule 1 drops a single word that occurs only once.",
    rules.LENGTH: "Rule 2 allows three words, or four with a preposition.",
}


def kim_kan_explainer(case: Scored, method: KimKan) -> Explainer:
    evidence, recipe = method.evidence(case.context), method.recipe
    features, columns = feature_matrix(evidence, recipe.features), column_names(recipe.features)
    if method.log_odds:
        combined_as, bias, terms = LOG_ODDS, method.log_odds.bias, np.array(method.log_odds.terms(features))
    else:
        scaled = scaled_columns(features, recipe.scales, evidence.candidates.offsets)
        combined_as, bias, terms = SUM, 0.0, np.array(list(scaled)) / len(columns)

    def words(name: str, candidate: int) -> str:
        facts = facts_of(case, candidate, features[columns.index(name), candidate])
        counts = {"whole": times(evidence.tf[candidate]), "inside": times(evidence.substring_tf[candidate])}
        return KIM_KAN_WORDS[name].format(**facts, **counts)

    return against_the_average(combined_as, bias, terms, columns, words)


def papers_rules(case: Scored, first: int, length: int) -> Iterator[Rule]:
    """Kim & Kan's rules are tried again with some changed, fewest first."""
    given = set(cast(KimKan, case.method).recipe.rules)
    changes = [({number}, f"rule-{number}", reason) for number, reason in _PAPERS_RULES.items() if number in given]
    for number in sorted({rules.POSSESSIVE_ALTERNATION, rules.NOUN_PHRASE, rules.PREPOSITIONAL} - given):
        changes.append(({number}, f"rule-{number}", f"It needs Rule {number}, which --rules leaves out."))
    for changed, name, reason in changes:
        if candidate_at(rules.select_candidates(case.batch, tuple(sorted(given ^ changed))), first, length) is not None:
            yield Rule(name, reason)
