"""A term is the key of a single content word.

This module numbers and counts terms in documents and Wikipedia's pages.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kpe_spark.kernels.arrays import Array, number_distinct
from kpe_spark.text.batch import Batch
from kpe_spark.text.words import CONTENT

COUNT_BITS = 32  # a posting is one integer: a page's number, shifted by this, plus the term's count there

# A row is about a term, or about two that stand side by side.
TERM_COUNT_SCHEMA = pa.schema(
    [
        ("term", pa.string()),
        ("other", pa.string()),
        ("pages", pa.int64()),
        ("count", pa.int64()),
        ("squares", pa.int64()),
        ("postings", pa.list_(pa.int64())),
    ]
)


class DocumentTerms(NamedTuple):
    """Each document has terms of its own, which no other shares."""

    of_token: Array  # -1 for a token that is none
    offsets: Array  # for each document, its terms
    key_hash: Array
    tf: Array


def number_terms(batch: Batch, is_term: Array) -> DocumentTerms:
    tokens = np.flatnonzero(is_term)
    key_hash = batch.words.key_hash[batch.word[tokens]]
    distinct = number_distinct(key_hash, tokens.searchsorted(batch.token_offsets))
    of_token = np.full(len(is_term), -1)
    of_token[tokens] = distinct.ids
    return DocumentTerms(of_token, distinct.offsets, key_hash[distinct.first], np.bincount(distinct.ids))


def term_occurrences(batch: Batch, page: Array) -> pa.Table:
    """Returns each term with its `page` and no `other`, and each two adjacent terms in alphabetical order."""
    keys = pa.array(batch.words.key.to_list(), pa.string())
    is_term, key_hash = batch.role == CONTENT, batch.words.key_hash[batch.word]
    single = np.flatnonzero(is_term)
    second = 1 + np.flatnonzero(
        is_term[:-1] & is_term[1:] & ~batch.sentence_start[1:] & (key_hash[:-1] != key_hash[1:])
    )
    both = keys.take(batch.word[second - 1]), keys.take(batch.word[second])
    return pa.table(
        {
            "term": pa.chunked_array([keys.take(batch.word[single]), pc.min_element_wise(*both)]),
            "other": pa.chunked_array([pa.nulls(len(single), pa.string()), pc.max_element_wise(*both)]),
            "page": page[batch.document[np.concatenate([single, second])]].astype(np.int64),
        }
    )


def count_terms(occurrences: pa.Table) -> Iterator[pa.RecordBatch]:
    """Yields rows of TERM_COUNT_SCHEMA. No page's occurrences may be split between calls."""
    by_page = occurrences.group_by(["term", "other", "page"], use_threads=False).aggregate([([], "count_all")])
    count = by_page["count_all"]
    posting = pc.add(pc.shift_left(by_page["page"], COUNT_BITS), count)
    by_page = by_page.append_column("square", pc.multiply(count, count)).append_column("posting", posting)
    sums = [("page", "count"), ("count_all", "sum"), ("square", "sum"), ("posting", "list")]
    totals = by_page.group_by(["term", "other"], use_threads=False).aggregate(sums)
    *columns, postings = (totals[name] for name in ["term", "other", *map("_".join, sums)])
    postings = pc.if_else(totals["other"].is_null(), postings, None)
    yield from pa.table([*columns, postings], schema=TERM_COUNT_SCHEMA).to_batches(100_000)
