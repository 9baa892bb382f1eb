"""The reasons behind scores that are plain sums or products."""

from collections.abc import Callable, Sequence

import numpy as np

from kpe_spark.explain.case import (
    LOG_ODDS,
    PRODUCT,
    SUM,
    Case,
    Explanation,
    Reason,
    counted,
    listed,
    occurrences_of,
    times,
)
from kpe_spark.features.kim_kan import column_names, feature_matrix
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods import hulth
from kpe_spark.methods.common.classifiers import scaled_columns
from kpe_spark.methods.kim_kan.method import KimKan
from kpe_spark.methods.textrank import TextRank, token_ranks
from kpe_spark.methods.tfidf import Tfidf

Explainer = Callable[[int], Explanation]

# For each of Kim & Kan's features. The fields are those of `_facts`, and its own value.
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
_HULTH_WORDS = {
    "count": "occurs {count}",
    "df": "the IDF table has it in {documents}",
    "first_position": "first occurs {first}",
    "tags": "has the form {grammar}",
}


def kim_kan_explainer(case: Case, method: KimKan) -> Explainer:
    evidence, recipe = method.evidence(case.context), method.recipe
    features, columns = feature_matrix(evidence, recipe.features), column_names(recipe.features)
    if method.log_odds:
        combined_as, bias, terms = LOG_ODDS, method.log_odds.bias, np.array(method.log_odds.terms(features))
    else:
        scaled = scaled_columns(features, recipe.scales, evidence.candidates.offsets)
        combined_as, bias, terms = SUM, 0.0, np.array(list(scaled)) / len(columns)

    def words(name: str, candidate: int) -> str:
        facts = _facts(case, candidate, features[columns.index(name), candidate])
        counts = {"whole": times(evidence.tf[candidate]), "inside": times(evidence.substring_tf[candidate])}
        return KIM_KAN_WORDS[name].format(**facts, **counts)

    return _against_the_average(combined_as, bias, terms, columns, words)


def hulth_explainer(case: Case, method: hulth.Hulth) -> Explainer:
    features, columns = hulth.features(case.context), list(hulth.FEATURES)

    def words(name: str, candidate: int) -> str:
        return _HULTH_WORDS[name].format(**_facts(case, candidate, features[columns.index(name), candidate]))

    terms = np.array(method.log_odds.terms(features))
    return _against_the_average(LOG_ODDS, method.log_odds.bias, terms, columns, words)


def tfidf_explainer(case: Case, method: Tfidf) -> Explainer:
    table, candidates = case.context.table(*method.table_kinds), case.context.candidates

    def explain(candidate: int) -> Explanation:
        count, df = int(candidates.count[candidate]), int(table.df[candidates.key_hash[[candidate]]][0])
        rarity = f"the IDF table has it in {df:,} of {table.documents:,} documents"
        idf = float(case.scores[candidate]) / count
        return Explanation(PRODUCT, 1.0, [Reason("tf", f"occurs {times(count)}", count), Reason("idf", rarity, idf)])

    return explain


def textrank_explainer(case: Case, method: TextRank) -> Explainer:
    rank, candidates = token_ranks(case.batch), case.context.candidates

    def explain(candidate: int) -> Explanation:
        tokens = candidates.first[candidate] + np.arange(int(candidates.length[candidate]))
        words = ((f"the rank of {case.quoted(token)} among the text's words", float(rank[token])) for token in tokens)
        return Explanation(SUM, 0.0, [Reason("word rank", *word) for word in words])

    return explain


def _against_the_average(
    combined_as: str, bias: float, terms: Array, columns: Sequence[str], words: Callable[[str, int], str]
) -> Explainer:
    """`terms` has a row for each column, with what it adds for each candidate."""
    average = terms.mean(axis=1)

    def explain(candidate: int) -> Explanation:
        effects = terms[:, candidate] - average
        reasons = [
            Reason(name, words(name, candidate), float(effects[np.array(columns) == name].sum()))
            for name in dict.fromkeys(columns)
        ]
        return Explanation(combined_as, bias + float(average.sum()), reasons)

    return explain


def _facts(case: Case, candidate: int, value: float) -> dict[str, object]:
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
