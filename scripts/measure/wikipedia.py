"""Prints how build-wikipedia's time, memory and tables grow, with an estimate for a full dump. It needs `benchmark`."""

import argparse
import bz2
import json
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from kpe_spark.formats.wikipedia import END_OF_PAGE, parse_page
from scripts.measure.timed_jobs import CORES, timed_job
from scripts.shared_data import data_path, print_row

FULL_ARTICLES, FULL_WORDS = 7_000_000, 5e9  # assumed


def words_stripped_in_a_second() -> float:
    """Times decompressing, parsing and stripping the larger dump excerpt, on one core."""
    dump = max(data_path("wikipedia/dumps").iterdir(), key=lambda path: path.stat().st_size)
    started = time.perf_counter()
    pages = map(parse_page, bz2.decompress(dump.read_bytes()).split(END_OF_PAGE.encode())[:-1])
    words = sum(len(page["text"].split()) for page in pages if isinstance(page, dict))
    return words / (time.perf_counter() - started)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    articles = pq.read_table(data_path("wikipedia/articles"))
    print_row("Articles", "Words", "Time", "Peak memory", "Terms", "Pairs", "Parquet", header=True)
    measured = []
    for step in (10, 3, 1):
        share = articles.take(np.arange(0, len(articles), step))
        words = sum(len(text.split()) for text in share["text"].to_pylist())
        with tempfile.TemporaryDirectory() as scratch:
            source, output = Path(scratch, "articles.parquet"), Path(scratch, "tables")
            pq.write_table(share, source, row_group_size=1000)
            usage = timed_job("build_wikipedia.py", source, output)
            seconds, peak = usage.seconds, usage.peak_bytes
            counts = json.loads((output / "_manifest.json").read_text())["counts"]
            sizes = (counts["terms"], counts["pairs"], sum(path.stat().st_size for path in output.glob("*/*.parquet")))
        measured.append((words, seconds, *sizes))
        cells = (
            f"{seconds:.0f} s",
            f"{peak / 1e9:.1f} GB",
            f"{sizes[0]:,}",
            f"{sizes[1]:,}",
            f"{sizes[2] / 1e6:.0f} MB",
        )
        print_row(f"{len(share):,}", f"{words / 1e6:.1f}M", *cells)

    all_words, all_seconds, *all_sizes = np.array(measured).T
    counting = np.polyval(np.polyfit(all_words, all_seconds, 1), FULL_WORDS) * CORES / 3600
    stripping = FULL_WORDS / words_stripped_in_a_second() / 3600
    terms, pairs, size = (
        np.exp(np.polyval(np.polyfit(np.log(all_words), np.log(sizes), 1), np.log(FULL_WORDS))) for sizes in all_sizes
    )
    hours = f"{counting:.0f} core-hours, and {stripping:.0f} to strip a dump"
    cells = (hours, "", f"{terms / 1e6:.0f}M", f"{pairs / 1e6:.0f}M", f"{size / 1e9:.0f} GB")
    print_row(f"{FULL_ARTICLES:,}, estimated", f"{FULL_WORDS / 1e6:,.0f}M", *cells)


if __name__ == "__main__":
    main()
