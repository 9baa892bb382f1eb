"""This module times whole Spark jobs beside the peers, at two sizes, and on awkward input."""

import gzip
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kpe_spark import Extractor
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import new_manifest, write_manifest
from scripts.measure.experiments import wikipedia_tables
from scripts.measure.speed.corpus import corpus, documents, made
from scripts.measure.speed.one_core import pinned
from scripts.measure.timed_jobs import CORES, Usage, timed, timed_job
from scripts.shared_data import ENGLISH, data_path, labelled, labelled_path, print_row

LARGE, PEER_SAMPLE, NGRAM_SAMPLE = (1000, 3000), 100, 30  # MB
HEADINGS = ("Seconds", "Cores busy", "Shuffled", "Peak memory", "A worker's own")


def ours(job: str, source: Path, *flags: object) -> Usage:
    with tempfile.TemporaryDirectory() as scratch:
        return timed_job(f"{job.replace('-', '_')}.py", source, Path(scratch, "out"), *flags)


def theirs(job: str, source: Path) -> Usage:
    os.environ |= {
        "PYSPARK_PYTHON": sys.executable,
        "PYSPARK_DRIVER_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    with tempfile.TemporaryDirectory() as scratch:
        return timed(Path(__file__).with_name("peer_jobs.py"), job, source, Path(scratch, "out"))


def cells(usage: Usage) -> tuple[str, ...]:
    sizes = (
        f"{usage.shuffled_bytes / 1e6:,.0f} MB",
        f"{usage.peak_bytes / 1e9:.1f} GB",
        f"{usage.worker_bytes / 1e6:.0f} MB",
    )
    return f"{usage.seconds:.0f}", f"{usage.busy:.0%}", *sizes


def _one_core_rate(file: Path, core: int = 0) -> float:
    extractor, table = Extractor(), pq.read_table(file)
    warm_up, table = table.slice(0, len(table) // 10), table.slice(len(table) // 10)
    extractor.extract_batch(warm_up)
    with pinned(core):
        started = time.perf_counter()
        extractor.extract_batch(table)
        seconds = time.perf_counter() - started
    return float(sum(pc.sum(pc.binary_length(table[name])).as_py() for name in ("title", "text")) / 1e6 / seconds)


def _plain_rates(files: list[Path]) -> tuple[list[float], float]:
    """Times each file on one core with no Spark, and then all at once on a core each.

    Virtual cores may slow each other.
    """
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        together = sum(pool.map(_one_core_rate, files, range(CORES)))
    return [_one_core_rate(file) for file in files], together


def extraction() -> None:
    files = iter(sorted(corpus(LARGE[0]).iterdir())[::3])
    samples, runs = [_plain_rates(list(islice(files, CORES)))], {}
    for size in (PEER_SAMPLE, *LARGE):
        runs["`extract`", size] = ours("extract", corpus(size))
        samples.append(_plain_rates(list(islice(files, CORES))))
    runs["yake-rust in `mapInArrow`", PEER_SAMPLE] = peer = theirs("yake", corpus(PEER_SAMPLE))
    print_row("Job", "Text", "MB/s", *HEADINGS, header=True)
    for (name, size), usage in runs.items():
        print_row(name, f"{size:,} MB", f"{size / usage.seconds:.2f}", *cells(usage))
    rates, together = [rate for alone, _ in samples for rate in alone], [both for _, both in samples]
    print(f"\nTwo plain processes at once: {np.mean(together):.2f} MB/s, the mean of {np.round(together, 1)}.")
    print(f"One core: {np.mean(rates):.2f} MB/s, the mean of {np.round(rates, 1)}.")
    for size in LARGE:
        rate = size / runs["`extract`", size].seconds
        share, times = rate / CORES / np.mean(rates), rate * peer.seconds / PEER_SAMPLE
        print(f"{size:,} MB has {share:.0%} of twice that, and {times:.1f} times the peer's rate.")


def counting() -> None:
    source = corpus(NGRAM_SAMPLE)
    runs = {"`build-idf`": ours("build-idf", source), "Spark ML": theirs("ngrams", source)}
    print_row("N-grams of 1 to 5 words", "Text", *HEADINGS, header=True)
    for name, usage in runs.items():
        print_row(name, f"{NGRAM_SAMPLE} MB", *cells(usage))


def _first_lines(source: Path, lines: int) -> Path:
    def make(folder: Path) -> None:
        with gzip.open(source) as whole:
            (folder / source.stem).write_bytes(b"".join(islice(whole, lines)))

    return made(f"{lines}-of-{source.stem}", make)


def scaling() -> None:
    titles, abstracts = data_path("titles/dblp-titles.txt.gz"), labelled_path("acm.train")
    print_row("Job", "Input", *HEADINGS, header=True)
    for job in ("build-idf", "index", "build-wikipedia"):
        for size in (10, 100):
            print_row(f"`{job}`", f"{size} MB", *cells(ours(job, corpus(size))))
    for job, source, unit, least in (
        ("build-titles", titles, "titles", 90_000),
        ("train", abstracts, "abstracts", 500),
    ):
        for lines in (least, 10 * least):
            print_row(f"`{job}`", f"{lines:,} {unit}", *cells(ours(job, _first_lines(source, lines))))


def _one_gzip_file(folder: Path) -> None:
    with gzip.open(folder / "all.jsonl.gz", "wt", compresslevel=1) as file:
        file.writelines(json.dumps(row) + "\n" for row in islice(documents(), 50_000))


def _small_files(folder: Path) -> None:
    for number, row in enumerate(islice(documents(), 100_000)):
        (folder / f"{number // 1000}").mkdir(exist_ok=True)
        (folder / f"{number // 1000}" / f"{number}.txt").write_text(str(row["text"])[:2000])


def _books_among_abstracts(folder: Path) -> None:
    source = documents()
    rows = [{"id": row["id"], "text": row["text"]} for row in labelled("acm.train")]
    books = [
        {"id": f"book-{n}", "text": "\n\n".join(str(row["text"]) for row in islice(source, 1000))} for n in range(4)
    ]
    pq.write_table(pa.Table.from_pylist(rows[:1000] + books + rows[1000:]), folder / "all.parquet")


def _huge_table(folder: Path, ngrams: int = 50_000_000) -> None:
    """Writes a table of made-up pairs of words. Only its size is real."""
    for start in range(0, ngrams, ngrams // 10):
        numbers = np.arange(start, start + ngrams // 10)
        words = (pa.array(part).cast(pa.string()) for part in np.divmod(numbers, 10_000))
        table = pa.table({"ngram": pc.binary_join_element_wise(*words, " "), "df": 2 + numbers % 100})
        pq.write_table(table, folder / f"{start:09}.parquet")
    counts = {"written": 10**7, "ngrams": ngrams, "postings": 10**9}
    write_manifest(
        Location.of(folder),
        new_manifest("idf", {"min_count": 2, "max_words": 5}, counts, tokeniser=ENGLISH.tokens.version),
    )


def _with_wikipedia(megabytes: int) -> Usage:
    return ours("extract", corpus(megabytes), "--method", "exemplar", "--tables", wikipedia_tables())


def awkward_input() -> None:
    trials: dict[str, Callable[[], Usage]] = {
        "One gzip file of 50,000 documents": lambda: ours("extract", made("gzip", _one_gzip_file)),
        "100,000 files of up to 2,000 characters": lambda: ours("extract", made("files", _small_files)),
        "4 books among 35,822 abstracts": lambda: ours("extract", made("books", _books_among_abstracts)),
        "100 MB, with 50 million n-grams": lambda: ours("extract", corpus(100), "--tables", made("table", _huge_table)),
        "2 MB, by `exemplar` with Wikipedia tables": lambda: _with_wikipedia(2),
        "20 MB, by `exemplar` with Wikipedia tables": lambda: _with_wikipedia(20),
    }
    print_row("`extract` on", *HEADINGS, header=True)
    for name, trial in trials.items():
        print_row(name, *cells(trial()))
