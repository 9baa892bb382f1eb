"""What a candidate's words mean, and how near that is to what its document is about."""

from collections.abc import Iterator

import numpy as np

from kpe_spark.arrays import Array, owners, ranges
from kpe_spark.compiled import kernel
from kpe_spark.features.context import Columns, log1p
from kpe_spark.features.second_pass.shortlist import Shortlist
from kpe_spark.tables.ngram_table import bundled_table
from kpe_spark.tables.word_vectors import WordVectors
from kpe_spark.text.sections import Section
from kpe_spark.text.words import CONTENT

_OPENING_TOKENS = 40
_OWN_COMPONENTS, _NEIGHBOURS_COMPONENTS = 32, 16


def meaning(shortlist: Shortlist, word_vectors: WordVectors) -> Columns:
    vectors = word_vectors[shortlist.context.batch.words.key_hash]
    yield from _nearness(shortlist, vectors)
    yield from _components(shortlist, vectors)


def _nearness(shortlist: Shortlist, vectors: Array) -> Columns:
    context, document = shortlist.context, shortlist.document
    batch, candidates = context.batch, context.candidates
    table = bundled_table("idf")
    rarity = np.float32(np.log(table.documents + 1)) - log1p(table.df[batch.words.key_hash])
    weight = rarity[batch.word] * (batch.role == CONTENT)

    def mean_of(tokens: Array, group: Array, groups: int, scale: Array | int = 1) -> Array:
        return _directions(vectors, batch.word[tokens], weight[tokens] * scale, group, groups)

    length = candidates.length.astype(np.int64)
    phrase = mean_of(ranges(candidates.first, length), np.repeat(np.arange(len(length)), length), len(length))
    yield from context.over_words("word_has_vector", (np.count_nonzero(vectors, axis=1) > 0)[batch.word])

    documents, terms = batch.document_count, context.terms
    early = np.arange(len(batch.word)) - batch.token_offsets[batch.document] < _OPENING_TOKENS
    title, opening = np.flatnonzero(batch.section == Section.TITLE), np.flatnonzero(early)
    topics = {
        "text": mean_of(terms.first, owners(terms.offsets), documents, np.bincount(terms.ids).astype(np.float32)),
        "title": mean_of(title, batch.document[title], documents),
        "opening": mean_of(opening, batch.document[opening], documents),
        "shortlist": _directions(phrase, np.arange(len(phrase)), shortlist.probability, document, documents),
    }
    size = shortlist.total(np.ones(len(phrase)))
    for name, topic in topics.items():
        cosine = _cosines(phrase, np.arange(len(phrase)), topic, document)
        yield f"near_{name}", cosine
        yield f"nearer_{name}", cosine - shortlist.total(cosine) / size
    yield "head_near_text", _cosines(vectors, batch.word[context.last], topics["text"], document)
    yield "first_word_near_text", _cosines(vectors, batch.word[candidates.first], topics["text"], document)
    yield "first_word_near_head", _cosines(vectors, batch.word[candidates.first], vectors, batch.word[context.last])


def _components(shortlist: Shortlist, vectors: Array) -> Iterator[tuple[str, Array]]:
    """From these a model learns kinds of word: that "novel" and "efficient" open few keyphrases, for one."""
    batch, first, last = shortlist.context.batch, shortlist.context.candidates.first, shortlist.context.last
    starts = np.append(batch.sentence_start, True)
    word = np.append(batch.word, 0)
    by_component = np.hstack([vectors[:, :_OWN_COMPONENTS].T, np.zeros((_OWN_COMPONENTS, 1), np.float32)])
    nothing = len(vectors)
    for name, words, size in (
        ("first_word", np.where(last > first, word[first], nothing), _OWN_COMPONENTS),
        ("last_word", word[last], _OWN_COMPONENTS),
        ("word_before", np.where(starts[first], nothing, word[first - 1]), _NEIGHBOURS_COMPONENTS),
        ("word_after", np.where(starts[last + 1], nothing, word[last + 1]), _NEIGHBOURS_COMPONENTS),
    ):
        for index, column in enumerate(by_component[:size].take(words, axis=1)):
            yield f"{name}_vector_{index}", column


def _directions(vectors: Array, row: Array, weight: Array, group: Array, groups: int) -> Array:
    """For each group, the weighted sum of its rows of `vectors`, at a length of one, or zero."""
    sums = np.zeros((groups, vectors.shape[1]), np.float32)
    _add_rows(vectors, row.astype(np.int64), weight.astype(np.float32), group, sums)
    return sums / np.sqrt(np.square(sums).sum(axis=1, keepdims=True) + np.float32(1e-9))


def _cosines(vectors: Array, row: Array, others: Array, other_row: Array) -> Array:
    # Not BLAS, whose order of additions varies with the shape.
    return (vectors[row] * others[other_row]).sum(axis=1)


@kernel
def _add_rows(vectors: Array, row: Array, weight: Array, group: Array, sums: Array) -> None:
    for index in range(len(row)):
        source, target, scale = vectors[row[index]], sums[group[index]], weight[index]
        for component in range(len(target)):
            target[component] += scale * source[component]
