"""This module loads the tables of `build-idf` and `build-titles` for look-up."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from kpe_spark.bundled import Asset
from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.errors import InputError
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import Manifest, fingerprint, new_manifest, read_manifest
from kpe_spark.text.keys import hash_texts
from kpe_spark.text.language import Language

NGRAM_COUNTS = "ngram-counts"
KINDS = ("idf", "titles", NGRAM_COUNTS)
MIN_COUNT = 2  # by default
MOST_WORDS = 8  # that an n-gram may be allowed


class Counting(NamedTuple):
    """These settings say which n-grams a table counts."""

    language: Language
    min_count: int = MIN_COUNT
    max_words: int = MAX_WORDS

    def manifest(self, kind: str, counts: dict[str, int], other_settings: dict[str, Any] | None = None) -> Manifest:
        settings = {"min_count": self.min_count, "max_words": self.max_words} | (other_settings or {})
        return new_manifest(kind, settings, counts, tokeniser=self.language.tokens.version)


@dataclass(frozen=True)
class NgramTable:
    kind: str
    df: Lookup
    documents: int
    postings: int  # the sum of df over all single words, before pruning: the size of the corpus
    min_count: int
    max_words: int
    fingerprint: str

    @classmethod
    def of(cls, manifest: Manifest, df: Lookup) -> "NgramTable":
        counts, settings = manifest["counts"], manifest["settings"]
        # Count files do not say how many documents they cover, so the greatest count stands for that.
        documents = counts["greatest_df" if manifest["kind"] == NGRAM_COUNTS else "written"]
        numbers = (documents, counts["postings"], settings["min_count"], settings["max_words"])
        return cls(manifest["kind"], df, *numbers, fingerprint(df.hashes, df.counts, repr(numbers).encode()))


def load_table(folder: Location, manifest: Manifest | None = None) -> NgramTable:
    return table_of_rows(folder.parquet_batches(["ngram", "df"]), manifest or read_manifest(folder, KINDS), folder)


def table_of_rows(batches: Iterable[pa.RecordBatch], manifest: Manifest, stored_in: object) -> NgramTable:
    hashes, counts = [np.empty(0, np.uint64)], [np.empty(0, np.float32)]
    try:
        for rows in batches:
            hashes.append(hash_texts(rows["ngram"].to_pylist()))
            counts.append(rows["df"].to_numpy().astype(np.float32))
        table = NgramTable.of(manifest, Lookup.of(np.concatenate(hashes), np.concatenate(counts)))
        expected = manifest["counts"]["ngrams"]
    except (pa.ArrowException, OSError, KeyError) as error:
        raise InputError(f"The table in {stored_in} is damaged: {error!r}") from error
    if len(table.df) != expected:
        raise InputError(f"The table in {stored_in} is incomplete: it has {len(table.df):,} of {expected:,} n-grams.")
    return table


@cache
def bundled_table(asset: Asset) -> NgramTable:
    return NgramTable.of(asset.manifest(), Lookup.unpack(asset.arrays()["df"]))
