"""Every span of a few words that could be a phrase."""

from typing import NamedTuple

import numpy as np

from kpe_spark.kernels.arrays import Array, offsets_of, ranges
from kpe_spark.kernels.compiled import kernel
from kpe_spark.text.batch import Batch
from kpe_spark.text.keys import joined_keys
from kpe_spark.text.strings import SEPARATOR
from kpe_spark.text.words import CONTENT, NUMBER, POSSESSIVE

MAX_WORDS = 5


class Spans(NamedTuple):
    """Spans stand in order of first token, and then of length."""

    first: Array
    length: Array  # in tokens
    key_hash: Array
    offsets: Array  # for each document, its spans


def find_spans(batch: Batch, inner_role: int, max_words: int = MAX_WORDS) -> Spans:
    """Returns spans within a sentence that hold a content word and begin and end with one, or with a number.

    Inside may stand one word of a role up to `inner_role`, and possessives.
    """
    capacity = max_words * int(np.count_nonzero(batch.role <= NUMBER))
    first, length, key_hash = np.empty(capacity, np.int32), np.empty(capacity, np.uint8), np.empty(capacity, np.uint64)
    tokens = _Tokens(batch.role, batch.sentence_start, batch.word, batch.words.key_hash, batch.words.key_shift)
    count = _find_spans(tokens, inner_role, max_words, first, length, key_hash)
    offsets = first[:count].searchsorted(batch.token_offsets.astype(np.int32))
    return Spans(first[:count], length[:count], key_hash[:count], offsets)


class _Tokens(NamedTuple):
    role: Array
    sentence_start: Array
    word: Array
    word_hash: Array  # for each word
    word_shift: Array


@kernel
def _find_spans(tokens: _Tokens, inner_role: int, max_words: int, first: Array, length: Array, key_hash: Array) -> int:
    role, sentence_start, word, word_hash, word_shift = tokens
    count = 0
    for start in range(len(role)):
        if role[start] > NUMBER:
            continue
        value = np.uint64(0)
        has_content, links = False, 0
        for at in range(start, min(start + max_words, len(role))):
            links += role[at] > POSSESSIVE
            if role[at] > inner_role or links > 1 or (at > start and sentence_start[at]):
                break
            value = value * word_shift[word[at]] + word_hash[word[at]]
            has_content |= role[at] == CONTENT
            if role[at] <= NUMBER and has_content:
                first[count], length[count], key_hash[count] = start, at - start + 1, value
                count += 1
    return count


def span_keys(batch: Batch, first: Array, length: Array) -> list[str]:
    return joined_span_keys(batch, first, length).split(SEPARATOR)[:-1]


def joined_span_keys(batch: Batch, first: Array, length: Array) -> str:
    length = length.astype(np.int64)
    return joined_keys(batch.words.key.take(batch.word.take(ranges(first, length))), offsets_of(length))


def span_hashes(
    batch: Batch, first: Array, length: Array, of_words: tuple[Array, Array] | None = None
) -> tuple[Array, Array]:
    """Returns the hash of each span's key, and its shift, as `hash_keys` gives them.

    `of_words` stands in for the words'.
    """
    hashes, shifts = np.empty(len(first), np.uint64), np.empty(len(first), np.uint64)
    of_words = of_words or (batch.words.key_hash, batch.words.key_shift)
    _hash_spans(first.astype(np.int64), length.astype(np.int64), batch.word, *of_words, hashes, shifts)
    return hashes, shifts


@kernel
def _hash_spans(
    first: Array, length: Array, word: Array, word_hash: Array, word_shift: Array, hashes: Array, shifts: Array
) -> None:
    for span in range(len(first)):
        value, shift = np.uint64(0), np.uint64(1)
        for at in range(first[span], first[span] + length[span]):
            value = value * word_shift[word[at]] + word_hash[word[at]]
            shift *= word_shift[word[at]]
        hashes[span], shifts[span] = value, shift
