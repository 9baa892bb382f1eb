"""Where in its text a candidate stands, and whether the text abbreviates it."""

import numpy as np

from kpe_spark.arrays import Array, group_sums, offsets_of, owners
from kpe_spark.candidates.spans import span_hashes
from kpe_spark.features.context import Columns, Context, log1p
from kpe_spark.features.familiarity import DocumentKeys
from kpe_spark.text.acronyms import defined_acronyms

_OPENINGS = (30, 100, 300)  # tokens
_MOST_SENTENCES = 1500


def placing(context: Context) -> Columns:
    batch, candidates = context.batch, context.candidates
    owner, at = owners(candidates.occurrence_offsets), candidates.occurrence_first
    start = batch.token_offsets[candidates.document]
    position = at - start[owner]
    for size in _OPENINGS:
        yield f"count_in_first_{size}", log1p(group_sums(position < size, candidates.occurrence_offsets))
    yield "mean_position", np.bincount(owner, position) / candidates.count / context.document_length
    yield "early_weight", np.log(np.bincount(owner, 1 / (position + 5)))

    sentence = offsets_of(batch.sentence_start)
    yield "first_sentence", log1p(np.minimum(sentence[candidates.first + 1] - sentence[start + 1], _MOST_SENTENCES))
    sentence_first = np.flatnonzero(batch.sentence_start)[sentence[candidates.first + 1] - 1]
    yield "place_in_sentence", log1p(np.minimum(candidates.first - sentence_first, 100))

    all_position = np.arange(len(batch.word)) - batch.token_offsets[batch.document]
    early_weight = np.log(np.bincount(context.terms.ids, 1 / (all_position + 5)).astype(np.float32))
    yield from context.over_words("word_early_weight", early_weight[context.terms.ids])


def abbreviation(context: Context) -> Columns:
    """A long form is used once and then left for its acronym, whose count is really its own."""
    batch, candidates = context.batch, context.candidates
    first, length = defined_acronyms(batch)
    salted = span_hashes(batch, first, length)[0] + batch.document[first].astype(np.uint64)
    acronym, long_form = salted[::2], salted[1::2]
    yield "defined_acronym", DocumentKeys(np.sort(acronym)).has(candidates.key_hash, candidates.document)
    uses = np.bincount(context.terms.ids)[context.terms.ids[first[::2]]]
    own = candidates.key_hash + candidates.document.astype(np.uint64)
    yield "acronym_count", log1p(np.minimum(_greatest_by_key(long_form, uses, own), 100))


def _greatest_by_key(keys: Array, values: Array, wanted: Array) -> Array:
    if not len(keys):
        return np.zeros(len(wanted))
    order = np.lexsort((-values, keys))
    at = order.take(keys[order].searchsorted(wanted), mode="clip")
    return np.where(keys[at] == wanted, values[at], 0)
