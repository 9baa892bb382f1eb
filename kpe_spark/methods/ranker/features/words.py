"""This module takes sixteen measures of each word of a candidate, and their least, mean, greatest, first and last."""

from functools import partial
from typing import NamedTuple

import numpy as np

from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array, Distinct
from kpe_spark.kernels.compiled import kernel
from kpe_spark.kernels.lanes import LANES, aligned_rows, greatest, least, load, prefetch, splat, store
from kpe_spark.methods.ranker.features.familiarity import KeyphraseCounts
from kpe_spark.methods.ranker.features.frequency import idf
from kpe_spark.methods.ranker.features.groups import AHEAD, LONGEST_KNOWN, Fill, Names, log1p, log_count
from kpe_spark.text.batch import Batch
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.sentences import ALL_CAPS, PLAIN
from kpe_spark.text.words import CAPITALISED, CONTENT, HAS_DIGIT, HAS_HYPHEN, HAS_SYMBOL, INNER_CAPITAL, NUMBER

_PARTS = ("min", "mean", "max", "last", "first")


def _named(measure: str, parts: tuple[str, ...] = _PARTS[:4]) -> dict[str, str]:
    return {part: f"{measure}_{part}" for part in parts}


# For each lane, the features that it gives. The first five depend on the document.
_MEASURES = (
    _named("word_count"),
    _named("word_first_token"),
    _named("word_in_title"),
    _named("word_tfidf"),
    _named("word_early_weight"),
    _named("word_keyphrase_count"),
    {"first": "first_word_opens_keyphrases"},
    {"last": "last_word_ends_keyphrases"},
    _named("word_df", _PARTS),
    _named("word_title_df"),
    _named("word_length"),
    _named("word_has_vector"),
    *(_named(trait, ("mean", "last")) for trait in ("capitalised", "acronym", "hyphenated", "with_digit_or_symbol")),
)
_COUNT, _FIRST_TOKEN, _IN_TITLE, _TFIDF, _EARLY_WEIGHT = range(5)
_FAMILIARITY, _REST = slice(5, 8), slice(8, LANES)
_CAPITALISED, _ACRONYM = 12, 13

_SHARES = len(_PARTS) * LANES
WORDS: Names = (
    *(measure.get(part) for part in _PARTS for measure in _MEASURES),
    *("share_of_word_count_min", "share_of_word_count_mean"),  # how much its words keep together
)

# Three measures count only at some tokens. A token's setting has a bit for each, and picks a row of these masks.
_MASKS = np.ones((8, LANES), np.float32)
_MASKS[:, [_TFIDF, _CAPITALISED, _ACRONYM]] = np.arange(8)[:, None] >> np.arange(3) & 1
_TITLE, _ONE = int(Section.TITLE), np.float32(1)


class _Tokens(NamedTuple):
    offsets: Array  # for each document, its tokens
    word: Array
    term: Array
    role: Array
    section: Array
    setting: Array  # a row of _MASKS


class _Spans(NamedTuple):
    """These describe each candidate by its first occurrence."""

    document: Array
    occurrences: Array  # how many it has in all
    first: Array
    length: Array


def words(context: Context, known: KeyphraseCounts, has_vector: Array) -> Fill:
    batch, candidates, terms = context.batch, context.candidates, context.batch.terms
    of_word = aligned_rows(len(has_vector))
    of_word[:] = 0
    df, title_df = (log1p(context.scaled_df(kind, batch.words.key_hash)) for kind in ("idf", "titles"))
    length = log1p(batch.words.folded.end - batch.words.folded.start)
    traits = (
        batch.words.traits & bits > 0 for bits in (CAPITALISED, INNER_CAPITAL, HAS_HYPHEN, HAS_DIGIT | HAS_SYMBOL)
    )
    of_word[:, _REST] = np.array([df, title_df, length, has_vector, *traits], np.float32).T

    of_term = aligned_rows(len(terms.first))
    tokens = _Tokens(batch.token_offsets, batch.word, terms.ids, batch.role, batch.section, _settings(batch))
    _measure_terms(tokens, terms, idf(df, batch.language), of_term)
    if known.own is None:
        of_word[:, _FAMILIARITY] = known.of_words(batch.words.key_hash, batch.words.key_shift).T
    else:
        word, document = batch.word[terms.first], batch.document[terms.first]
        of_term[:, _FAMILIARITY] = known.of_words(batch.words.key_hash[word], batch.words.key_shift[word], document).T

    spans = _Spans(candidates.document, candidates.count, candidates.first, candidates.length)
    return partial(_summarise, tokens, spans, of_word, of_term)


def _settings(batch: Batch) -> Array:
    telling_capital = (batch.case == PLAIN) & ~batch.sentence_start
    content, cased = batch.role == CONTENT, batch.case != ALL_CAPS
    return content.view(np.uint8) + 2 * telling_capital.view(np.uint8) + 4 * cased.view(np.uint8)


@kernel
def _measure_terms(tokens: _Tokens, terms: Distinct, word_idf: Array, of_term: Array) -> None:
    token_offsets, word, term, role, section = tokens.offsets, tokens.word, tokens.term, tokens.role, tokens.section
    first, offsets = terms.first, terms.offsets
    for document in range(len(offsets) - 1):
        start, end = token_offsets[document], token_offsets[document + 1]
        for own in range(offsets[document], offsets[document + 1]):
            store(of_term, own, 0, splat(0))
        best = np.float32(0.1)
        for token in range(start, end):
            measures = of_term[np.uint32(term[token])]
            measures[_COUNT] += _ONE
            measures[_EARLY_WEIGHT] += _ONE / np.float32(token - start + 5)
            if section[token] == _TITLE:
                measures[_IN_TITLE] = _ONE
        for token in range(start, end):
            weight = word_idf[np.uint32(word[token])] * np.float32(role[token] == CONTENT)
            best = max(best, of_term[np.uint32(term[token]), _COUNT] * weight)
        for own in range(offsets[document], offsets[document + 1]):
            measures = of_term[own]
            measures[_FIRST_TOKEN] = log_count(np.float32(min(first[own] - start, LONGEST_KNOWN)))
            measures[_TFIDF] = np.sqrt(measures[_COUNT] * word_idf[word[first[own]]] / best)
            measures[_EARLY_WEIGHT] = np.log(measures[_EARLY_WEIGHT])


@kernel
def _summarise(
    tokens: _Tokens, spans: _Spans, of_word: Array, of_term: Array, chosen: Array, rows: Array, at: int
) -> None:
    token_offsets, word, term, role, setting = tokens.offsets, tokens.word, tokens.term, tokens.role, tokens.setting
    document, count, first, length = spans
    for place in range(len(chosen)):
        candidate = chosen[place]
        start, later = first[candidate], first[chosen[min(place + AHEAD, len(chosen) - 1)]]
        prefetch(of_word, word[later])
        prefetch(of_term, term[later])
        value = (load(of_word, word[start], 0) + load(of_term, term[start], 0)) * load(_MASKS, setting[start], 0)
        store(rows, place, at + 4 * LANES, value)
        low, high, total, size = value, value, value, _ONE
        for token in range(start + 1, start + length[candidate]):
            if role[token] <= NUMBER:
                value = (load(of_word, word[token], 0) + load(of_term, term[token], 0)) * load(
                    _MASKS, setting[token], 0
                )
                low, high, total, size = least(low, value), greatest(high, value), total + value, size + _ONE
        store(rows, place, at, low)
        store(rows, place, at + LANES, total / splat(size))
        store(rows, place, at + 2 * LANES, high)
        store(rows, place, at + 3 * LANES, value)

        row, own = rows[place, at:], np.float32(count[candidate])
        row[_SHARES], row[_SHARES + 1] = min(own / row[_COUNT], _ONE), min(own / row[LANES + _COUNT], _ONE)
        in_document = token_offsets[document[candidate] + 1] - token_offsets[document[candidate]]
        shrink = min(np.float32(LONGEST_KNOWN) / np.float32(in_document), _ONE)
        for column in range(_COUNT, 4 * LANES, LANES):
            row[column] = log_count(max(row[column] * shrink, _ONE))
