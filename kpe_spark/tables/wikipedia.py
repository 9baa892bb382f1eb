"""This module holds the tables of `build-wikipedia` as flat arrays, and the relatedness of terms by them."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from kpe_spark.bundled import Asset
from kpe_spark.errors import InputError
from kpe_spark.kernels.arrays import Array, offsets_of
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import Manifest
from kpe_spark.tables import relatedness
from kpe_spark.tables.postings import Postings
from kpe_spark.text.keys import hash_texts

WIKIPEDIA = "wikipedia"
PAGES, TERMS, PAIRS, FREQUENT_WORDS = "pages", "terms", "pairs", "frequent_words"
MEASURES = ("cos", "euc", "pmi_p", "pmi_t", "pmi_c", "ngd")

_PAIR_COLUMN = {"pmi_t": "adjacent_count", "pmi_c": "adjacent_pages"}  # the other measures read posting lists
_LISTS_IN_BATCH = 1024


@dataclass(frozen=True)
class Pruning:
    """These are the settings of `build-wikipedia`."""

    min_count: int = 2  # pages that must hold a term, or a pair side by side
    max_concepts: int = 25_000  # kept of a term's vector; 0 keeps all
    frequent_rate: float = 1.0  # in a million terms


@dataclass(frozen=True)
class FrequentWords:
    counts: Lookup
    total_count: int
    threshold: float

    @classmethod
    def of(cls, manifest: Manifest, counts: Lookup) -> "FrequentWords":
        return cls(counts, manifest["counts"]["occurrences"], manifest["settings"]["frequent_rate"])

    def rate(self, key_hash: Array) -> Array:
        """Returns each term's count in a million terms. A term that is not frequent has the threshold."""
        return np.maximum(1e6 * self.counts[key_hash].astype(np.float64) / max(self.total_count, 1), self.threshold)


@cache
def bundled_frequent_words(asset: Asset) -> FrequentWords:
    return FrequentWords.of(asset.manifest(), Lookup.unpack(asset.arrays()["counts"]))


@dataclass(frozen=True)
class Terms:
    """These arrays go by term number. The last item of each is for any term that is not listed, and is zero."""

    sorted_hashes: Array
    number: Array  # for each sorted hash
    pages: Array
    count: Array
    idf: Array
    norm: Array

    def find(self, key_hash: Array) -> Array:
        at = self.sorted_hashes[:-1].searchsorted(key_hash)
        return np.where(self.sorted_hashes[at] == key_hash, self.number[at], len(self.number) - 1)


@dataclass(frozen=True)
class Wikipedia:
    """This holds the posting lists or the counts of pairs, as one measure needs."""

    total_pages: int
    total_count: int
    terms: Terms
    evidence: Postings | Lookup

    def measure(self, name: str, key_hash: Array, first: Array, second: Array) -> Array:
        """Returns the value for each pair of terms, which `first` and `second` pick from `key_hash`."""
        terms, N = self.terms, self.total_pages
        number = terms.find(key_hash)
        i, j = number[first], number[second]
        if isinstance(self.evidence, Lookup):
            adjacent = self.evidence[pair_hashes(key_hash[first], key_hash[second])].astype(np.float64)
            if name == "pmi_t":
                return relatedness.pmi_t(self.total_count, adjacent, terms.count[i], terms.count[j])
            return relatedness.pmi_c(N, adjacent, terms.pages[i], terms.pages[j])
        shared, dot = self.overlaps(i, j)
        if name in ("cos", "euc"):
            return (relatedness.cos if name == "cos" else relatedness.euc)(dot, terms.norm[i], terms.norm[j])
        return (relatedness.ngd if name == "ngd" else relatedness.pmi_p)(N, shared, terms.pages[i], terms.pages[j])

    def overlaps(self, i: Array, j: Array) -> tuple[Array, Array]:
        """Returns p(i, j), and the dot product of the concept vectors."""
        assert isinstance(self.evidence, Postings)
        shared, products = self.evidence.overlaps(i, j)
        terms = self.terms
        return np.minimum(shared, np.minimum(terms.pages[i], terms.pages[j])), products * terms.idf[i] * terms.idf[j]


def pair_hashes(a: Array, b: Array) -> Array:
    """Returns a hash for each pair of terms, which is the same in either order."""
    low, high = np.minimum(a, b), np.maximum(a, b)
    return (low ^ (low >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9) + high


@dataclass(frozen=True)
class WikipediaFolder:
    """A folder's tables may take gigabytes, so each is read only when a method asks for it."""

    location: Location
    manifest: Manifest
    kind = WIKIPEDIA

    @property
    def fingerprint(self) -> str:
        return str(self.manifest["fingerprints"]["content"])

    def frequent_words(self) -> FrequentWords:
        with self._reading():
            term, count = self._columns(FREQUENT_WORDS, ["term", "count"])
            return FrequentWords.of(self.manifest, Lookup.of(term, count))

    def load(self, measure: str) -> Wikipedia:
        with self._reading():
            counts = self.manifest["counts"]
            hashes, *values = self._columns(TERMS, ["term", "pages", "count", "idf", "norm"])
            order = np.argsort(hashes)
            ended = (np.append(column, 0.0) for column in values)
            terms = Terms(np.append(hashes[order], np.uint64(0)), np.append(order, len(order)), *ended)
            evidence: Postings | Lookup
            if measure in _PAIR_COLUMN:
                term, other, count = self._columns(PAIRS, ["term", "other", _PAIR_COLUMN[measure]])
                evidence = Lookup.of(pair_hashes(term, other), count)
            else:
                evidence = self._postings(terms.pages.astype(np.int64))
            return Wikipedia(counts["written"], counts["occurrences"], terms, evidence)

    def _postings(self, pages: Array) -> Postings:
        total_pages = self.manifest["counts"]["written"]
        offsets = offsets_of(np.minimum(pages, self.manifest["settings"]["max_concepts"] or total_pages))
        page, count = _on_disk(offsets[-1]), _on_disk(offsets[-1])
        end = 0
        for rows in (self.location / TERMS).parquet_batches(["concepts", "counts"], _LISTS_IN_BATCH):
            concepts, counts = (column.flatten().to_numpy() for column in rows.columns)
            if not 0 <= concepts.min() <= concepts.max() < total_pages:  # the kernel checks no bounds
                raise ValueError("a concept is no page")
            start, end = end, end + len(concepts)
            page[start:end], count[start:end] = concepts, counts
        if end != offsets[-1]:
            raise ValueError("its concept vectors do not fit its page counts")
        horizon = np.full(len(pages), total_pages)
        cut = np.flatnonzero(np.diff(offsets) < pages)
        horizon[cut] = page[offsets[cut + 1] - 1]
        return Postings(offsets, page, count, horizon, total_pages)

    def _columns(self, table: str, names: Sequence[str]) -> list[Array]:
        """Reads whole columns of a table. Terms come as their hashes."""
        is_term = [name in ("term", "other") for name in names]
        parts = [[np.empty(0, np.uint64 if term else np.float64)] for term in is_term]
        for rows in (self.location / table).parquet_batches(names):
            for part, column, term in zip(parts, rows.columns, is_term, strict=True):
                part.append(hash_texts(column.to_pylist()) if term else column.to_numpy())
        found, expected = sum(map(len, parts[0])), self.manifest["counts"][table]
        if found != expected:
            raise ValueError(f"{table} has {found:,} of its {expected:,} rows")
        return [np.concatenate(part) for part in parts]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, KeyError, ValueError) as error:
            raise InputError(f"The tables in {self.location} are damaged: {error}") from error


def _on_disk(size: int) -> Array:
    """Returns an array that is mapped from a nameless file, so that it need not fit in memory."""
    with tempfile.TemporaryFile() as file:
        return np.asarray(np.memmap(file, np.int32, "w+", shape=int(size) + 1))
