"""This module measures how a candidate stands against the others of its shortlist, above all those that share its
words.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper, kernel
from kpe_spark.methods.ranker.features.groups import log1p
from kpe_spark.methods.ranker.features.second_pass.shortlist import Shortlist
from kpe_spark.text.words import CONTENT, NUMBER

RELATIONS = ("longer", "shorter", "same_head", "same_word")
STANDING = tuple(f"first_pass_{name}" for name in ("odds", "probability", "rank", "best", "total"))
RIVALS = (
    *(f"{measure}_{relation}" for measure in ("best", "all") for relation in RELATIONS),
    *(f"word_votes_{part}" for part in ("min", "mean", "max", "last")),
)
MOST_RIVALS = 64  # a shortlist is a set of bits

_LONGER, _SHORTER, _SAME_HEAD, _SAME_WORD = range(len(RELATIONS))
_FLOOR = np.float32(0.02)


class _Phrases(NamedTuple):
    offsets: Array  # for each document, its shortlisted phrases
    document: Array
    first: Array
    end: Array
    probability: Array


class _Votes(NamedTuple):
    votes: Array  # for each term, the sum of the probabilities of the phrases that have it
    holders: Array  # for each term, a bit for each phrase that has it as a content word
    content_words: Array  # for each phrase


def standing(shortlist: Shortlist) -> list[Array]:
    probability, best = shortlist.probability, shortlist.offsets[shortlist.document]
    rank, total = log1p(np.arange(len(shortlist)) - best), log1p(shortlist.total(probability))
    return [np.log(probability / (1 - probability)), probability, rank, probability[best], total]


def rivals(shortlist: Shortlist) -> list[Array]:
    batch, probability = shortlist.context.batch, shortlist.probability
    phrases = _Phrases(shortlist.offsets, shortlist.document, shortlist.first, shortlist.end, probability)
    terms = len(batch.terms.first)
    votes = _Votes(np.zeros(terms, np.float32), np.zeros(terms, np.int64), np.zeros(len(shortlist), np.int64))
    greatest, total, summary = np.zeros((3, 4, len(shortlist)), np.float32)
    _vote(phrases, batch.terms.ids, batch.role, votes)
    _relate(phrases, batch.terms.ids, batch.role, votes, greatest, total, summary)
    return [*np.log((greatest + _FLOOR) / (probability + _FLOOR)), *log1p(total), *summary]


@kernel
def _vote(phrases: _Phrases, term: Array, role: Array, ballot: _Votes) -> None:
    offsets, document, first, end, probability = phrases
    votes, holders, content_words = ballot
    for one in range(len(first)):
        for token in range(first[one], end[one]):
            is_content = np.int64(role[token] == CONTENT)
            votes[term[token]] += probability[one]
            holders[term[token]] |= is_content << (one - offsets[document[one]])
            content_words[one] += is_content


@kernel
def _relate(
    phrases: _Phrases, term: Array, role: Array, ballot: _Votes, greatest: Array, total: Array, summary: Array
) -> None:
    """A phrase is `longer` if it has all of another's content words, and more words."""
    offsets, document, first, end, probability = phrases
    votes, holders, content_words = ballot
    for one in range(len(first)):
        best, length = offsets[document[one]], end[one] - first[one]
        low, high, voted, last, words = np.float32(np.inf), np.float32(0), np.float32(0), np.float32(0), np.float32(0)
        others = 0
        for token in range(first[one], end[one]):
            others |= holders[term[token]] * (role[token] == CONTENT)
            if role[token] <= NUMBER:
                last = np.sqrt(votes[term[token]])
                low, high, voted, words = min(low, last), max(high, last), voted + last, words + np.float32(1)
        summary[0, one], summary[1, one], summary[2, one], summary[3, one] = low, voted / words, high, last

        others &= ~(1 << (one - best))
        head = _content_term(term, role, end[one] - 1)
        while others:
            bit = trailing_zeros(others)
            others &= others - 1
            other, shared = best + bit, 0
            for token in range(first[one], end[one]):
                shared += (holders[term[token]] >> bit) & (role[token] == CONTENT)
            longer = (shared == content_words[one]) & (end[other] - first[other] > length)
            shorter = (shared >= content_words[other]) & (end[other] - first[other] < length)
            alike = _SAME_HEAD if head == _content_term(term, role, end[other] - 1) else _SAME_WORD
            relation = _LONGER if longer else _SHORTER if shorter else alike
            greatest[relation, one] = max(greatest[relation, one], probability[other])
            total[relation, one] += probability[other]


@helper
def _content_term(term: Array, role: Array, token: int) -> int:
    return term[token] if role[token] == CONTENT else -1
