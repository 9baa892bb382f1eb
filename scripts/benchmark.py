"""Bytes per second from raw text to ten keyphrases, on one core, beside yake-rust. Needs the extra `benchmark`."""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yake_rust
from experiments import wikipedia_tables
from shared_data import as_table, labelled, print_row, whole_text

from kpe_spark import Extractor
from kpe_spark.methods.catalogue import METHODS

Documents = list[dict[str, Any]]
Contender = Callable[[Documents], object]

PEER = "yake-rust"


def contenders(wikipedia: Path) -> dict[str, Contender]:
    def ours(extractor: Extractor) -> Contender:
        return lambda documents: extractor.extract_batch(as_table(documents))

    yake = yake_rust.Yake(language="en")
    peer: Contender = lambda documents: [yake.get_n_best(whole_text(row), n=10) for row in documents]  # noqa: E731
    extractors = {method: Extractor(method) for method in METHODS}
    extractors["ranker, tags"] = Extractor(style="tags")
    extractors["exemplar, with Wikipedia tables"] = Extractor("exemplar", tables=wikipedia)
    return {PEER: peer} | {name: ours(extractor) for name, extractor in extractors.items()}


def rates(runners: dict[str, Contender], documents: Documents, rounds: int) -> dict[str, list[float]]:
    """MB/s in each round. Every round has documents of its own, and the first only warms up."""
    found: dict[str, list[float]] = {name: [] for name in runners}
    for round in range(rounds + 1):
        share = documents[round :: rounds + 1]
        megabytes = sum(len(whole_text(document).encode()) for document in share) / 1e6
        for name, run in runners.items():
            started = time.perf_counter()
            run(share)
            found[name].append(megabytes / (time.perf_counter() - started))
    return {name: values[1:] for name, values in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    wikipedia = wikipedia_tables()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    runners = contenders(wikipedia)
    corpora = {
        "Abstracts": labelled("acm.train")[:18_000],
        "Papers": labelled("semeval2010.train") + labelled("semeval2010.test"),
    }
    print_row(
        "Documents", "Extractor", "MB/s, median", "Least to greatest", "Documents/s", f"Times {PEER}", header=True
    )
    for kind, documents in corpora.items():
        mean_megabytes = statistics.mean(len(whole_text(document).encode()) for document in documents) / 1e6
        measured = rates(runners, documents, rounds)
        for name, values in measured.items():
            ratio = statistics.median(ours / peers for ours, peers in zip(values, measured[PEER], strict=True))
            spread = f"{min(values):.2f} to {max(values):.2f}"
            median = statistics.median(values)
            print_row(kind, name, f"{median:.2f}", spread, f"{median / mean_megabytes:,.0f}", f"{ratio:.1f}")


if __name__ == "__main__":
    main()
