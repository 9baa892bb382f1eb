"""Tables from `build-idf` and `build-titles`, loaded for look-up."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from kpe_spark import bundled
from kpe_spark.errors import InputError
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import Manifest, fingerprint, read_manifest
from kpe_spark.text.keys import hash_texts

NGRAM_COUNTS = "ngram-counts"
KINDS = ("idf", "titles", NGRAM_COUNTS)
MIN_COUNT = 2  # by default
MOST_WORDS = 8  # that an n-gram may be allowed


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
def bundled_table(kind: str) -> NgramTable:
    return NgramTable.of(json.loads(bundled.read(f"{kind}.json")), Lookup.unpack(bundled.arrays(f"{kind}.npz")["df"]))
