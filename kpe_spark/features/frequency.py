"""How often, and where, a candidate and its words occur in the document."""

import numpy as np

from kpe_spark.arrays import Array, group_maxima
from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.compiled import kernel
from kpe_spark.features.context import Columns, Context, log1p
from kpe_spark.text.sections import Section

# Beyond this a model has seen no document, so a book's counts are read as those of a long paper.
_LONGEST_KNOWN = np.float32(30_000)


def frequency(context: Context) -> Columns:
    candidates = context.candidates
    count = candidates.count.astype(np.float32)
    shrink = np.minimum(_LONGEST_KNOWN / context.document_length, np.float32(1))
    yield "document_length", log1p(context.document_length * shrink)
    yield "count", log1p(np.maximum(count * shrink, np.float32(1)))
    yield "count_of_greatest", count / group_maxima(count, candidates.offsets)
    several_words = count * (candidates.length > 1)
    yield "count_of_greatest_phrase", several_words / (group_maxima(several_words, candidates.offsets) + 1)

    term = context.terms.ids
    term_count = np.bincount(term).astype(np.float32)[term]
    for name, column in context.over_words("word_count", term_count):
        yield name, log1p(np.maximum(column * shrink, np.float32(1)))
        if name in ("word_count_min", "word_count_mean"):
            yield f"share_of_{name}", np.minimum(count / column, np.float32(1))  # how much its words keep together


def position(context: Context) -> Columns:
    batch, candidates = context.batch, context.candidates
    start = batch.token_offsets[candidates.document]
    first = (candidates.first - start).astype(np.float32)
    last = (candidates.occurrence_first[candidates.occurrence_offsets[1:] - 1] - start).astype(np.float32)
    yield "first_token", log1p(np.minimum(first, _LONGEST_KNOWN))
    yield "first_position", first / context.document_length
    yield "last_position", last / context.document_length

    term = context.terms.ids
    term_first = context.terms.first[term] - batch.token_offsets[batch.document]
    yield from context.over_words("word_first_token", log1p(np.minimum(term_first, _LONGEST_KNOWN)))
    in_title = np.bincount(term[batch.section == Section.TITLE], minlength=len(context.terms.first)) > 0
    yield from context.over_words("word_in_title", in_title[term])


def sections(context: Context) -> Columns:
    candidates = context.candidates
    counts = np.zeros((len(Section), len(candidates)), np.float32)
    _count_by_section(candidates.occurrence_offsets, context.batch.section[candidates.occurrence_first], counts)
    for section in Section:
        if section is not Section.BODY:
            yield f"in_{section.name.lower()}", log1p(np.minimum(counts[section], np.float32(50)))


def nesting(context: Context) -> Columns:
    """How much of a candidate's count it owes to one longer candidate, and how it compares with those inside it."""
    candidates = context.candidates
    count_at = np.zeros((len(context.batch.word) + 1, MAX_WORDS + 2), np.int32)  # by first token and length
    count_at[candidates.occurrence_first, candidates.occurrence_length] = np.repeat(candidates.count, candidates.count)
    greatest = np.zeros((4, len(candidates)), np.float32)
    _compare_neighbours(
        candidates.occurrence_offsets, candidates.occurrence_first, candidates.occurrence_length, count_at, greatest
    )
    count = candidates.count.astype(np.float32)
    yield "extended_left", np.minimum(greatest[0] / count, np.float32(1))
    yield "extended_right", np.minimum(greatest[1] / count, np.float32(1))
    yield "share_of_head", count / np.maximum(greatest[2], count)
    yield "share_of_opening", count / np.maximum(greatest[3], count)


@kernel
def _count_by_section(occurrence_offsets: Array, section: Array, counts: Array) -> None:
    for candidate in range(len(occurrence_offsets) - 1):
        for occurrence in range(occurrence_offsets[candidate], occurrence_offsets[candidate + 1]):
            counts[section[occurrence], candidate] += 1


@kernel
def _compare_neighbours(offsets: Array, first: Array, length: Array, count_at: Array, greatest: Array) -> None:
    """The greatest count of a candidate one word longer at the left, at the right, then one shorter at each."""
    for candidate in range(len(offsets) - 1):
        for occurrence in range(offsets[candidate], offsets[candidate + 1]):
            at, size = first[occurrence], length[occurrence]
            greatest[0, candidate] = max(greatest[0, candidate], count_at[at - 1, size + 1])
            greatest[1, candidate] = max(greatest[1, candidate], count_at[at, size + 1])
            greatest[2, candidate] = max(greatest[2, candidate], count_at[at + 1, size - 1])
            greatest[3, candidate] = max(greatest[3, candidate], count_at[at, size - 1])
