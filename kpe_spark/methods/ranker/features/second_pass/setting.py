"""This module measures where in its text a candidate stands, and whether the text abbreviates it."""

import numpy as np

from kpe_spark.candidates.spans import span_hashes
from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.methods.ranker.features.groups import log1p
from kpe_spark.methods.ranker.features.second_pass.shortlist import Shortlist
from kpe_spark.text.acronyms import defined_acronyms

_OPENINGS = (30, 100, 300)  # tokens
_MOST_SENTENCES = 1500

PLACING = (
    *(f"count_in_first_{size}" for size in _OPENINGS),
    *("mean_position", "early_weight", "first_sentence", "place_in_sentence"),
)
ABBREVIATION = ("defined_acronym", "acronym_count")


def placing(shortlist: Shortlist) -> list[Array]:
    batch, candidates = shortlist.context.batch, shortlist.context.candidates
    start = batch.token_offsets[shortlist.document]
    sums = np.empty((len(_OPENINGS) + 2, len(shortlist)), np.float32)
    _sum_positions(candidates.occurrence_offsets, candidates.occurrence_first, shortlist.chosen, start, sums)
    mean_position = sums[-2] / (batch.token_offsets[shortlist.document + 1] - start)

    sentence_offsets = batch.sentence_offsets
    sentence = np.repeat(np.arange(len(sentence_offsets) - 1, dtype=np.int32), np.diff(sentence_offsets))
    own = sentence[shortlist.first]
    within = (
        np.minimum(own - sentence[start], _MOST_SENTENCES),
        np.minimum(shortlist.first - sentence_offsets[own], 100),
    )
    return [*log1p(sums[:-2]), mean_position, np.log(sums[-1]), *map(log1p, within)]


@kernel
def _sum_positions(offsets: Array, first: Array, chosen: Array, start: Array, sums: Array) -> None:
    for place in range(len(chosen)):
        begin, end = offsets[chosen[place]], offsets[chosen[place] + 1]
        earliest = earlier = early = total = 0
        weight = 0.0
        for occurrence in range(begin, end):
            position = first[occurrence] - start[place]
            earliest += position < _OPENINGS[0]
            earlier += position < _OPENINGS[1]
            early += position < _OPENINGS[2]
            total += position
            weight += 1 / (position + 5)
        sums[0, place], sums[1, place], sums[2, place] = earliest, earlier, early
        sums[3, place], sums[4, place] = total / (end - begin), weight


def abbreviation(shortlist: Shortlist) -> list[Array]:
    """A long form is used once and then left for its acronym, whose count is really its own."""
    batch = shortlist.context.batch
    first, length = defined_acronyms(batch)
    document = batch.token_offsets.searchsorted(first, side="right") - 1
    salted = span_hashes(batch, first, length)[0] + document.astype(np.uint64)
    uses = batch.term_count[batch.terms.ids[first[::2]]]
    own = shortlist.key_hash + shortlist.document.astype(np.uint64)
    acronyms, long_forms = Lookup.of(salted[::2], uses), Lookup.of(salted[1::2], uses)
    return [acronyms[own] > 0, log1p(np.minimum(long_forms[own], 100))]
