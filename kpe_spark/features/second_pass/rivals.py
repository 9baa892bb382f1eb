"""How a candidate stands against the others of its shortlist, above all those that share its words."""

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.compiled import kernel
from kpe_spark.features.context import Columns, log1p
from kpe_spark.features.second_pass.shortlist import Shortlist
from kpe_spark.text.words import CONTENT

RELATIONS = ("longer", "shorter", "same_head", "same_word")
_LONGER, _SHORTER, _SAME_HEAD, _SAME_WORD = range(len(RELATIONS))
_FLOOR = np.float32(0.02)


def standing(shortlist: Shortlist) -> Columns:
    probability, candidates = shortlist.probability, shortlist.context.candidates
    best = candidates.offsets[shortlist.document]
    yield "first_pass_odds", np.log(probability / (1 - probability))
    yield "first_pass_probability", probability
    yield "first_pass_rank", log1p(np.arange(len(candidates)) - best)
    yield "first_pass_best", probability[best]
    yield "first_pass_total", log1p(shortlist.total(probability))


def rivals(shortlist: Shortlist) -> Columns:
    context, probability = shortlist.context, shortlist.probability
    candidates = context.candidates
    greatest, total = np.zeros((2, len(RELATIONS), len(candidates)), np.float32)
    term = np.where(context.batch.role == CONTENT, context.terms.ids, np.int32(-1))
    _relate(candidates.offsets, candidates.first, candidates.length, term, probability, greatest, total)
    for relation, its_greatest, its_total in zip(RELATIONS, greatest, total, strict=True):
        yield f"best_{relation}", np.log((its_greatest + _FLOOR) / (probability + _FLOOR))
        yield f"all_{relation}", log1p(its_total)

    # A word's votes are the probabilities of the phrases that hold it.
    votes = np.zeros(len(context.terms.first), np.float32)
    _vote(candidates.first, candidates.length, context.terms.ids, probability, votes)
    yield from context.over_words("word_votes", np.sqrt(votes)[context.terms.ids])


@kernel
def _relate(
    offsets: Array, first: Array, length: Array, term: Array, probability: Array, greatest: Array, total: Array
) -> None:
    """A phrase is `longer` if it has all of another's content words, and more words."""
    words = np.zeros(len(first), np.int64)  # a bit for each content word, by its place in the document's terms
    size = np.zeros(len(first), np.int32)
    for candidate in range(len(first)):
        for at in range(first[candidate], first[candidate] + length[candidate]):
            if term[at] >= 0:
                words[candidate] |= 1 << (term[at] & 63)
                size[candidate] += 1
    for document in range(len(offsets) - 1):
        for one in range(offsets[document], offsets[document + 1]):
            for other in range(offsets[document], offsets[document + 1]):
                if one == other or words[one] & words[other] == 0:  # a quick no for most pairs
                    continue
                shared = _shared(term, first[one], length[one], first[other], length[other])
                if shared == 0:
                    continue
                relation = _SAME_WORD
                if shared == size[one] and length[other] > length[one]:
                    relation = _LONGER
                elif shared >= size[other] and length[other] < length[one]:
                    relation = _SHORTER
                elif term[first[one] + length[one] - 1] == term[first[other] + length[other] - 1]:
                    relation = _SAME_HEAD
                greatest[relation, one] = max(greatest[relation, one], probability[other])
                total[relation, one] += probability[other]


@kernel
def _shared(term: Array, first: int, length: int, other_first: int, other_length: int) -> int:
    shared = 0
    for at in range(first, first + length):
        found = False
        for other in range(other_first, other_first + other_length):
            found |= term[at] == term[other]
        shared += found and term[at] >= 0
    return shared


@kernel
def _vote(first: Array, length: Array, term: Array, probability: Array, votes: Array) -> None:
    for candidate in range(len(first)):
        for at in range(first[candidate], first[candidate] + length[candidate]):
            votes[term[at]] += probability[candidate]
