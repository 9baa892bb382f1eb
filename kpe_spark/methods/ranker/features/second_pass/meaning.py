"""This module measures what a candidate's words mean, and how near that is to what its document is about."""

from functools import partial

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel
from kpe_spark.kernels.lanes import LANES, add_product, aligned_rows, lane_sum, load, splat, store
from kpe_spark.methods.ranker.features.groups import Fill, log1p
from kpe_spark.methods.ranker.features.second_pass.shortlist import Shortlist
from kpe_spark.tables.statistics import background_table
from kpe_spark.tables.word_vectors import DIMENSIONS, STEP
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.words import CONTENT

_OPENING_TOKENS = 40
_COMPONENTS = {"first_word": 2 * LANES, "last_word": 2 * LANES, "word_before": LANES, "word_after": LANES}

NEARNESS = (
    *(f"{measure}_{topic}" for topic in ("text", "title", "opening", "shortlist") for measure in ("near", "nearer")),
    *("head_near_text", "first_word_near_text", "first_word_near_head"),
)
COMPONENTS = tuple(f"{word}_vector_{index}" for word, size in _COMPONENTS.items() for index in range(size))


def nearness(shortlist: Shortlist, vectors: Array) -> list[Array]:
    """`vectors` has a row for each word of the batch, and then one of zeros."""
    batch, document = shortlist.context.batch, shortlist.document
    table = background_table("idf", batch.language)
    rarity = np.float32(np.log(table.documents + 1)) - log1p(table.df[batch.words.key_hash])
    word, terms = batch.word, batch.terms
    weight = (STEP * rarity).take(word) * (batch.role == CONTENT)
    phrase, own = (
        _directions(vectors, word, weight, shortlist.first, shortlist.end),
        np.arange(len(shortlist), dtype=np.int32),
    )

    start, end = batch.token_offsets[:-1], batch.token_offsets[1:]
    titles = np.flatnonzero(batch.section == Section.TITLE).searchsorted(batch.token_offsets)
    term_weight = weight.take(terms.first) * batch.term_count
    text = _directions(vectors, word.take(terms.first), term_weight, terms.offsets[:-1], terms.offsets[1:])
    topics = (
        text,
        _directions(vectors, word, weight, start, start + np.diff(titles)),  # a title's tokens come first
        _directions(vectors, word, weight, start, np.minimum(start + _OPENING_TOKENS, end)),
        _directions(phrase, own, shortlist.probability, shortlist.offsets[:-1], shortlist.offsets[1:]),
    )
    columns, size, document = [], np.diff(shortlist.offsets).astype(np.float32)[document], document.astype(np.int32)
    for topic in topics:
        cosine = _cosines(phrase, own, topic, document)
        columns += [cosine, cosine - shortlist.total(cosine) / size]
    first, head = word[shortlist.first], word[shortlist.end - 1]
    ends = [STEP * _cosines(vectors, own_word, text, document) for own_word in (head, first)]
    return [*columns, *ends, STEP * STEP * _cosines(vectors, first, vectors, head)]


def components(shortlist: Shortlist, vectors: Array) -> Fill:
    """From these a model learns kinds of word: that "novel" and "efficient" open few keyphrases, for one."""
    return partial(_copy_components, vectors, shortlist.edge_words)


def _directions(vectors: Array, row: Array, weight: Array, begin: Array, end: Array) -> Array:
    """Returns, for each range of `row`, the weighted sum of those vectors, at a length of one or zero."""
    directions = aligned_rows(len(begin), DIMENSIONS)
    _sum_rows(vectors, row, weight, begin, end, directions)
    return directions


def _cosines(vectors: Array, row: Array, others: Array, other_row: Array) -> Array:
    cosines = np.empty(len(row), np.float32)
    _multiply_rows(vectors, row, others, other_row, cosines)
    return cosines


@kernel
def _sum_rows(vectors: Array, row: Array, weight: Array, begin: Array, end: Array, sums: Array) -> None:
    for group in range(len(sums)):
        a = b = c = d = splat(0)
        for index in range(begin[group], end[group]):
            own, scale = row[index], splat(weight[index])
            a, b = add_product(a, scale, load(vectors, own, 0)), add_product(b, scale, load(vectors, own, LANES))
            c = add_product(c, scale, load(vectors, own, 2 * LANES))
            d = add_product(d, scale, load(vectors, own, 3 * LANES))
        scale = splat(1 / np.sqrt(lane_sum((a * a + b * b) + (c * c + d * d)) + np.float32(1e-9)))
        store(sums, group, 0, a * scale)
        store(sums, group, LANES, b * scale)
        store(sums, group, 2 * LANES, c * scale)
        store(sums, group, 3 * LANES, d * scale)


@kernel
def _multiply_rows(vectors: Array, row: Array, others: Array, other_row: Array, products: Array) -> None:
    for index in range(len(row)):
        total = splat(0)
        for column in range(0, DIMENSIONS, LANES):
            total = add_product(total, load(vectors, row[index], column), load(others, other_row[index], column))
        products[index] = lane_sum(total)


@kernel
def _copy_components(vectors: Array, edge_words: Array, chosen: Array, rows: Array, at: int) -> None:
    for place in range(len(chosen)):
        for block, (edge, column) in enumerate(((0, 0), (0, LANES), (1, 0), (1, LANES), (2, 0), (3, 0))):
            word = edge_words[edge, chosen[place]]
            store(
                rows,
                place,
                at + block * LANES,
                load(vectors, word if word >= 0 else len(vectors) - 1, column) * splat(STEP),
            )
