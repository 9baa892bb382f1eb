"""How common a candidate and its words are in other documents and in titles."""

import numpy as np

from kpe_spark.arrays import group_maxima
from kpe_spark.features.context import Columns, Context, log1p
from kpe_spark.tables.ngram_table import bundled_table
from kpe_spark.text.words import CONTENT


def rarity(context: Context) -> Columns:
    batch, candidates, statistics = context.batch, context.candidates, context.statistics
    df = log1p(statistics.scaled_df("idf", candidates.key_hash, candidates.length))
    yield "df", df
    yield "title_df", log1p(statistics.scaled_df("titles", candidates.key_hash, candidates.length))
    yield from context.over_words(
        "word_title_df", log1p(statistics.scaled_df("titles", batch.words.key_hash))[batch.word]
    )

    word_df = log1p(statistics.scaled_df("idf", batch.words.key_hash))[batch.word]
    yield from context.over_words("word_df", word_df)
    yield "word_df_first", word_df[candidates.first]

    ceiling = np.float32(np.log(bundled_table("idf").documents + 1))
    tfidf = candidates.count.astype(np.float32) * np.maximum(ceiling - df, np.float32(0.1))
    yield "tfidf_of_greatest", tfidf / group_maxima(tfidf, candidates.offsets)

    term = context.terms.ids
    word_tfidf = np.bincount(term).astype(np.float32)[term] * np.maximum(ceiling - word_df, np.float32(0.1))
    word_tfidf[batch.role != CONTENT] = 0
    greatest = np.maximum(group_maxima(word_tfidf, batch.token_offsets), np.float32(0.1))
    yield from context.over_words("word_tfidf", np.sqrt(word_tfidf / greatest))
