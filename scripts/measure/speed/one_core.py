"""This module times the way from raw text to ten keyphrases on one core, beside the peers."""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import rapid_textrank
import yake
import yake_rust

from kpe_spark import Extractor
from kpe_spark.features.context import Context
from kpe_spark.methods.common.selection import select
from kpe_spark.methods.ranker.features.familiarity import KeyphraseCounts
from kpe_spark.methods.ranker.features.matrix import first_features, second_features
from kpe_spark.methods.ranker.features.second_pass.shortlist import Shortlist
from kpe_spark.methods.ranker.method import Ranker
from kpe_spark.methods.registry import METHODS
from kpe_spark.results import Results
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.analysis import analyse
from kpe_spark.text.arrow import text_batches
from scripts.measure.experiments import wikipedia_tables
from scripts.shared_data import ENGLISH, as_table, labelled, print_row, whole_text

Documents = list[dict[str, Any]]
Contender = Callable[[Documents], object]

ROUNDS, _COLD_STARTS = 11, 5
_SLOW_SHARE = 10  # the slowest contenders get this fraction of a round's documents


@cache
def corpora() -> dict[str, Documents]:
    papers = labelled("semeval2010.train") + labelled("semeval2010.test")
    return {"Abstracts": labelled("acm.train"), "Papers": papers}


def megabytes(documents: Documents) -> float:
    return sum(len(whole_text(document).encode()) for document in documents) / 1e6


@contextmanager
def pinned(core: int = 0) -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {sorted(cores)[core]})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _contenders() -> dict[str, tuple[Contender, int]]:
    def each(extract: Callable[[str], object]) -> Contender:
        return lambda documents: [extract(whole_text(document)) for document in documents]

    def ours(extractor: Extractor) -> Contender:
        return lambda documents: extractor.extract_batch(as_table(documents))

    in_rust = yake_rust.Yake(language="en")
    return {
        "yake-rust": (each(lambda text: in_rust.get_n_best(text, n=10)), 1),
        "`ranker`": (ours(Extractor()), 1),
        "rapid-textrank": (each(lambda text: rapid_textrank.extract_keywords(text, top_n=10)), 1),
        "yake": (each(yake.KeywordExtractor(lan="en", top=10).extract_keywords), _SLOW_SHARE),
        "`ranker`, `tags`": (ours(Extractor(style="tags")), 1),
        **{f"`{method}`": (ours(Extractor(method)), 1) for method in METHODS if method != "ranker"},
        "`exemplar`, Wikipedia tables": (ours(Extractor("exemplar", tables=wikipedia_tables())), _SLOW_SHARE),
    }


def beside_peers() -> None:
    contenders = _contenders()
    rates: dict[tuple[str, str], list[float]] = {(name, kind): [] for name in contenders for kind in corpora()}
    with pinned():
        for kind, documents in corpora().items():
            for number in range(ROUNDS + 1):
                for name, (run, step) in contenders.items():
                    share = documents[number :: (ROUNDS + 1) * step]
                    started = time.perf_counter()
                    run(share)
                    seconds = time.perf_counter() - started
                    rates[name, kind] += [megabytes(share) / seconds] if number else []  # the first only warms up

    def times(name: str, peer: str, kind: str) -> list[float]:
        return [ours / theirs for ours, theirs in zip(rates[name, kind], rates[peer, kind], strict=True)]

    print_row("Extractor", *(f"{kind}, {unit}" for kind in corpora() for unit in ("MB/s", "× yake-rust")), header=True)
    for name in contenders:
        pairs = ((median(rates[name, kind]), median(times(name, "yake-rust", kind))) for kind in corpora())
        print_row(name, *(cell for rate, ratio in pairs for cell in (f"{rate:.2f}", f"{ratio:.1f}")))
    print_row("Ours", "Peer", "Documents", "Times its rate, median", "Least to greatest", header=True)
    for name, peer, kind in (
        ("`ranker`", "yake-rust", "Abstracts"),
        ("`ranker`", "yake-rust", "Papers"),
        ("`ranker`", "rapid-textrank", "Papers"),
        ("`exemplar`", "yake", "Abstracts"),
    ):
        ratios = times(name, peer, kind)
        print_row(name, peer, kind, f"{median(ratios):.1f}", f"{min(ratios):.1f} to {max(ratios):.1f}")
    print(
        "\nBytes in a document:", {kind: round(1e6 * megabytes(rows) / len(rows)) for kind, rows in corpora().items()}
    )


def _stages(titles: list[str], texts: list[str]) -> Iterator[str]:
    """Does the ranker's work, and names each stage as it ends."""
    ranker, model = Ranker(), Ranker().model
    batch = analyse(titles, texts, ENGLISH)
    yield "Tokens, words, sections and sentences"
    _ = batch.tag
    yield "Tagging"
    context = Context(batch, ranker.candidates(batch, frozenset()), Statistics())
    yield "Candidates"
    vectors, has_vector = model.vectors.of_words(batch.words.key_hash)
    first = first_features(context, KeyphraseCounts(model.keyphrase_counts), has_vector)
    yield "Look-ups, and what candidates share"
    scores = model.first.probabilities(first)
    yield "First pass: rows and network"
    shortlist = Shortlist.of(context, scores, model.shortlist)
    second = second_features(first, shortlist, vectors, model.records)
    yield "Shortlist, and its features"
    scores[shortlist.chosen] = model.second.probabilities(second)
    yield "Second pass: rows and network"
    Results.of(context, select(context, scores, ranker.cut, 10)).as_arrow()
    yield "Selection and results"


def by_stage() -> None:
    seconds: dict[str, Counter[str]] = {kind: Counter() for kind in corpora()}
    with pinned():
        for kind, documents in corpora().items():
            for number, (_, titles, texts) in enumerate(text_batches(as_table(documents))):
                last = time.perf_counter()
                for stage in _stages(titles, texts):
                    seconds[kind][stage] += (time.perf_counter() - last) * (number > 0)  # type: ignore[assignment]
                    last = time.perf_counter()
    print_row("Stage", *seconds, header=True)
    for stage in seconds["Abstracts"]:
        print_row(stage, *(f"{spent[stage] / spent.total():.0%}" for spent in seconds.values()))


def start_up() -> None:
    def show(paper: Path, cache: Path) -> float:
        started, environment = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        subprocess.run(
            [Path(sys.executable).with_name("kpe"), "show", paper], env=environment, check=True, capture_output=True
        )
        return time.perf_counter() - started

    with tempfile.TemporaryDirectory() as scratch:
        paper = Path(scratch, "paper.txt")
        paper.write_text(corpora()["Papers"][0]["text"])
        rounds = [[show(paper, Path(scratch, str(number))) for _ in range(2)] for number in range(_COLD_STARTS)]
    print_row("`kpe show` on one paper", "Seconds, median", "Least to greatest", header=True)
    for name, seconds in (
        ("Once compiled", [warm for _, warm in rounds]),
        ("The first time: compiling adds", [cold - warm for cold, warm in rounds]),
    ):
        print_row(name, f"{median(seconds):.1f}", f"{min(seconds):.1f} to {max(seconds):.1f}")
