"""This module times the default ranker with and without a large controlled vocabulary."""

import csv
import gzip
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

import pyarrow as pa
import pyarrow.compute as pc

from kpe_spark import Extractor
from scripts.measure.speed.corpus import corpus, made
from scripts.measure.speed.jobs import HEADINGS, cells, ours
from scripts.measure.speed.one_core import ROUNDS, corpora, megabytes, pinned
from scripts.shared_data import as_table, data_path, print_row

TERMS, JOB_MEGABYTES = 500_000, 100


def _phrases_of_titles() -> Iterator[str]:
    """Gives phrases of titles, each key once. They are of the documents' own field, so that many match."""
    extractor, seen = Extractor(top_k=5), set()
    with gzip.open(data_path("titles/dblp-titles.txt.gz"), "rt") as file:
        while titles := list(islice(file, 50_000)):
            rows = extractor.extract_batch(pa.table({"id": titles, "text": titles}))
            found = pc.list_flatten(rows["keyphrases"]).combine_chunks()
            for key, phrase in zip(found.field("key").to_pylist(), found.field("phrase").to_pylist(), strict=True):
                if key not in seen:
                    seen.add(key)
                    yield phrase


def _write_terms(folder: Path) -> None:
    phrases = _phrases_of_titles()
    with (folder / "terms.csv").open("w", newline="") as file:
        rows = ((number, next(phrases), next(phrases)) for number in range(TERMS))
        csv.writer(file).writerows([("id", "label", "synonyms"), *rows])


def large_vocabulary() -> None:
    terms = made("vocabulary", _write_terms) / "terms.csv"
    with pinned():
        started = time.perf_counter()
        extractors = Extractor(vocabulary=terms), Extractor()
        print(f"\n{TERMS:,} terms, each with two labels, load in {time.perf_counter() - started:.1f} s.")
        print_row("Documents", "MB/s with it", "Without", "Share of the rate, median", "Least to greatest", header=True)
        for kind, documents in corpora().items():
            rounds = []
            for share in (documents[number :: ROUNDS + 1] for number in range(ROUNDS + 1)):
                rounds.append([megabytes(share) / _seconds(extractor, as_table(share)) for extractor in extractors])
            rates = (f"{median(own):.2f}" for own in zip(*rounds[1:], strict=True))  # the first only warms up
            shares = [limited / free for limited, free in rounds[1:]]
            print_row(kind, *rates, f"{median(shares):.0%}", f"{min(shares):.0%} to {max(shares):.0%}")
    print_row(f"`extract` on {JOB_MEGABYTES} MB", *HEADINGS, header=True)
    for name, flags in (("With it", ("--vocabulary", terms)), ("Without", ())):
        print_row(name, *cells(ours("extract", corpus(JOB_MEGABYTES), *flags)))


def _seconds(extractor: Extractor, table: pa.Table) -> float:
    started = time.perf_counter()
    extractor.extract_batch(table)
    return time.perf_counter() - started
