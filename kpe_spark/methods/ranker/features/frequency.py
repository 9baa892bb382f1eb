"""This module measures how often and where a candidate occurs in its document, and how rare it is elsewhere."""

from functools import partial
from typing import NamedTuple

import numpy as np

from kpe_spark.candidates.phrases import Places
from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array, maxima
from kpe_spark.kernels.compiled import kernel
from kpe_spark.kernels.lanes import prefetch, splat, store
from kpe_spark.methods.ranker.features.familiarity import KeyphraseCounts
from kpe_spark.methods.ranker.features.groups import AHEAD, LONGEST_KNOWN, Fill, in_lanes, log1p, log_count
from kpe_spark.tables.statistics import background_table
from kpe_spark.text.language import Language
from kpe_spark.text.section_kinds import Section

FREQUENCY = (
    *("count", "count_of_greatest", "count_of_greatest_phrase", "tfidf_of_greatest"),
    *("df", "title_df", "keyphrase_count"),
    *("first_token", "first_position", "last_position"),
    *("length_1", "length_2", "length_3", "length_4"),
)
SECTIONS = in_lanes(None if section is Section.BODY else f"in_{section.name.lower()}" for section in Section)
NESTING = ("extended_left", "extended_right", "share_of_head", "share_of_opening")

_SECTION_COUNT = len(Section)
_ONE = np.float32(1)


class _Counts(NamedTuple):
    tallies: Array  # rows of each candidate's count, its count if it has several words, and its tf-idf
    greatest: Array  # the greatest of each of those in each document
    elsewhere: Array  # rows of the logs of its counts in documents, titles and keyphrases


def idf(log_df: Array, language: Language) -> Array:
    return np.maximum(np.float32(np.log(background_table("idf", language).documents + 1)) - log_df, np.float32(0.1))


def frequency(context: Context, known: KeyphraseCounts) -> Fill:
    candidates = context.candidates
    df, title_df = (
        log1p(context.scaled_df(kind, candidates.key_hash, candidates.length)) for kind in ("idf", "titles")
    )
    elsewhere = np.stack([df, title_df, log1p(known.get(candidates.key_hash, candidates.document))])
    count = candidates.count.astype(np.float32)
    tallies = np.stack([count, count * (candidates.length > 1), count * idf(df, context.batch.language)])
    greatest = np.stack([maxima(tally, candidates.offsets) for tally in tallies])
    counts = _Counts(tallies=tallies, greatest=greatest, elsewhere=elsewhere)
    return partial(_frequency, context.batch.token_offsets, candidates.document, candidates.places, counts)


def sections(context: Context) -> Fill:
    candidates = context.candidates
    return partial(_sections, candidates.occurrence_offsets, candidates.occurrence_first, context.batch.section)


def nesting(context: Context) -> Fill:
    """Returns how much of a candidate's count it owes to one longer candidate, and how it compares with those inside
    it.
    """
    places = context.candidates.places
    count_at = np.zeros((len(context.batch.word) + 2, MAX_WORDS + 2), np.int32)  # by first token plus one, and length
    _spread_counts(*places, count_at)
    return partial(_nesting, places, count_at)


@kernel
def _frequency(
    token_offsets: Array, document_of: Array, places: Places, counts: _Counts, chosen: Array, rows: Array, at: int
) -> None:
    offsets, first, length = places
    tallies, greatest, elsewhere = counts
    for place in range(len(chosen)):
        candidate, row = chosen[place], rows[place, at:]
        document = document_of[candidate]
        start = token_offsets[document]
        size = np.float32(token_offsets[document + 1] - start)
        count = tallies[0, candidate]
        row[0] = log_count(count if size <= LONGEST_KNOWN else max(count * (np.float32(LONGEST_KNOWN) / size), _ONE))
        row[1] = count / greatest[0, document]
        row[2] = tallies[1, candidate] / (greatest[1, document] + _ONE)
        row[3] = tallies[2, candidate] / greatest[2, document]
        row[4], row[5], row[6] = elsewhere[0, candidate], elsewhere[1, candidate], elsewhere[2, candidate]
        earliest = np.float32(first[offsets[candidate]] - start)
        row[7] = log_count(min(earliest, np.float32(LONGEST_KNOWN)))
        row[8] = earliest / size
        row[9] = np.float32(first[offsets[candidate + 1] - 1] - start) / size
        for words in range(1, 5):
            row[9 + words] = length[offsets[candidate]] == words


@kernel
def _sections(offsets: Array, first: Array, section: Array, chosen: Array, rows: Array, at: int) -> None:
    for place in range(len(chosen)):
        store(rows, place, at, splat(0))
        begin, end = offsets[chosen[place]], offsets[chosen[place] + 1]
        if end - begin == 1:
            rows[place, at + section[first[begin]]] = log_count(_ONE)
            continue
        for occurrence in range(begin, end):
            rows[place, at + section[first[occurrence]]] += _ONE
        for column in range(at, at + _SECTION_COUNT):
            rows[place, column] = log_count(min(rows[place, column], np.float32(50)))


@kernel
def _spread_counts(offsets: Array, first: Array, length: Array, count_at: Array) -> None:
    candidate = 0
    for occurrence in range(len(first)):
        candidate += occurrence == offsets[candidate + 1]
        count_at[first[occurrence] + 1, length[occurrence]] = offsets[candidate + 1] - offsets[candidate]


@kernel
def _nesting(places: Places, count_at: Array, chosen: Array, rows: Array, at: int) -> None:
    offsets, first, length = places
    for place in range(len(chosen)):
        begin, end = offsets[chosen[place]], offsets[chosen[place] + 1]
        prefetch(count_at, first[offsets[chosen[min(place + AHEAD, len(chosen) - 1)]]] + 1)
        left = right = head = opening = np.int32(0)
        for occurrence in range(begin, end):
            token, size = first[occurrence] + 1, length[occurrence]
            left, right = max(left, count_at[token - 1, size + 1]), max(right, count_at[token, size + 1])
            head, opening = max(head, count_at[token + 1, size - 1]), max(opening, count_at[token, size - 1])
        count = np.float32(end - begin)
        rows[place, at], rows[place, at + 1] = min(np.float32(left) / count, _ONE), min(np.float32(right) / count, _ONE)
        rows[place, at + 2] = count / max(np.float32(head), count)
        rows[place, at + 3] = count / max(np.float32(opening), count)
