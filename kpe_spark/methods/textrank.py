"""`textrank` is Mihalcea and Tarau's PageRank over the nouns and adjectives that stand side by side."""

import math

import numpy as np

from kpe_spark.candidates.noun_groups import grouped_by_key, runs
from kpe_spark.candidates.phrases import Candidates
from kpe_spark.candidates.terms import number_terms
from kpe_spark.candidates.word_classes import ADJECTIVE, word_classes
from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array, offsets_of, owners, ranges
from kpe_spark.methods.common.dropped import whole_runs
from kpe_spark.methods.common.entry import Entry, Explaining
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.reasons import SUM, Explainer, Explanation, Reason, Scored
from kpe_spark.text.batch import Batch

_DAMPING = 0.85
_SHARE_RETURNED = 0.45  # of the phrases; in abstracts, about as many as a third of the vertices
_ITERATIONS = 50  # fixed, as a test for convergence would look at the whole batch
_DECIMALS = 9  # so that vertices in like places tie, whatever the order of their sums


class TextRank(Method):
    def candidates(self, batch: Batch, stop_keys: frozenset[str]) -> Candidates:
        return grouped_by_key(batch, *runs(word_classes(batch) <= ADJECTIVE, batch.sentence_start), stop_keys)

    def score(self, context: Context) -> Array:
        """Returns the sum of the ranks of a phrase's words."""
        phrases = context.candidates
        length = phrases.length.astype(np.int64)
        rank = token_ranks(context.batch)[ranges(phrases.first, length)]
        return np.bincount(owners(offsets_of(length)), rank).round(_DECIMALS)

    def cut(self, ranked_scores: Array) -> int:
        return math.ceil(_SHARE_RETURNED * len(ranked_scores))


def token_ranks(batch: Batch) -> Array:
    """Returns the rank of each token's term, or zero for a token that is no noun or adjective."""
    terms = number_terms(batch, word_classes(batch) <= ADJECTIVE)
    left, right = terms.of_token[:-1], terms.of_token[1:]
    linked = (left >= 0) & (right >= 0) & (left != right) & ~batch.sentence_start[1:]
    return np.append(pagerank(left[linked], right[linked], len(terms.tf)), 0)[terms.of_token]


def pagerank(left: Array, right: Array, vertices: int) -> Array:
    """Ranks the vertices of a graph whose edges have no direction and no weight."""
    source, target = np.divmod(np.unique([left * vertices + right, right * vertices + left]), max(vertices, 1))
    degree = np.maximum(np.bincount(source, minlength=vertices), 1)
    rank = np.ones(vertices)
    for _ in range(_ITERATIONS):
        rank = 1 - _DAMPING + _DAMPING * np.bincount(target, (rank / degree)[source], vertices)
    return rank


def textrank_explainer(case: Scored, method: TextRank) -> Explainer:
    rank, candidates = token_ranks(case.batch), case.context.candidates

    def explain(candidate: int) -> Explanation:
        tokens = candidates.first[candidate] + np.arange(int(candidates.length[candidate]))
        words = ((f"the rank of {case.quoted(token)} among the text's words", float(rank[token])) for token in tokens)
        return Explanation(SUM, 0.0, [Reason("word rank", *word) for word in words])

    return explain


ENTRY = Entry("textrank", lambda _: TextRank(), Explaining(textrank_explainer, (whole_runs,)))
