"""This module finds the n-grams of a batch and their counts."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kpe_spark.candidates.spans import find_spans, joined_span_keys, span_keys
from kpe_spark.kernels.arrays import number_distinct
from kpe_spark.text.analysis import analyse
from kpe_spark.text.batch import Batch
from kpe_spark.text.language import Language
from kpe_spark.text.strings import SEPARATOR
from kpe_spark.text.words import PREPOSITION

NGRAM_SCHEMA = pa.schema([("ngram", pa.string()), ("df", pa.int64()), ("tf", pa.int64())])
TABLE_SCHEMA = NGRAM_SCHEMA.insert(1, pa.field("n", pa.int32()))


def count_ngrams(batch: Batch, max_words: int) -> pa.RecordBatch:
    """Returns each n-gram's key, how many documents hold it and how often it occurs. No tags are needed."""
    spans = find_spans(batch, PREPOSITION, max_words)
    in_batch = number_distinct(spans.key_hash)
    in_document = number_distinct(spans.key_hash, spans.offsets)
    joined = joined_span_keys(batch, spans.first.take(in_batch.first), spans.length.take(in_batch.first))
    keys = pc.split_pattern(pa.array([joined]), SEPARATOR).values[:-1]  # with no Python string for each
    df, tf = np.bincount(in_batch.ids[in_document.first]), np.bincount(in_batch.ids)
    return pa.record_batch([keys, df, tf], schema=NGRAM_SCHEMA)


def key_listed_ngrams(listed: Sequence[tuple[str, int, int]], language: Language, max_words: int) -> pa.RecordBatch:
    """Gives keys to the text, df and tf of a count file's lines. What `count_ngrams` would not count is left out."""
    batch = analyse([text for text, _, _ in listed], [""] * len(listed), language)
    spans = find_spans(batch, PREPOSITION, max_words)
    row = batch.document[spans.first]
    whole = spans.length == np.diff(batch.token_offsets)[row]
    counts = np.array([counts for _, *counts in listed], np.int64).reshape(-1, 2)[row[whole]]
    return pa.record_batch([span_keys(batch, spans.first[whole], spans.length[whole]), *counts.T], schema=NGRAM_SCHEMA)
