"""Times nightly runs of `kpe index` on real abstracts. It then kills one, starves one of disk, and runs two at once."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil
import pyarrow.parquet as pq

from kpe_spark.collection.index.rows import current_rows
from kpe_spark.store.index import Store
from kpe_spark.store.locations import Location
from scripts.check.cluster import index_differences
from scripts.check.standalone_cluster import kill_tree, wait_until
from scripts.shared_data import as_table, labelled, print_row

KPE = Path(sys.executable).with_name("kpe")
# What a run has written by each moment at which it is killed.
MOMENTS = ("", "_scratch/input/_temporary", "counts/_temporary", "idf/_temporary", "documents/_temporary", "retired")


def start(index: Path, *arguments: object) -> psutil.Popen:
    command = list(map(str, [KPE, "index", "--index", index, "--master", "local[2]", *arguments]))
    return psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def run(index: Path, *arguments: object) -> tuple[float, dict[str, Any]]:
    began, job = time.monotonic(), start(index, *arguments)
    errors = job.communicate()[1]
    if job.returncode:
        raise SystemExit(errors)
    return time.monotonic() - began, json.loads((index / "_summary.json").read_text())


def readable(index: Path) -> tuple[int, int]:
    """Returns the run that a reader finds, and its rows."""
    snapshot = Store(Location.of(index)).require_current()
    return snapshot.number, sum(map(len, current_rows(snapshot, ["id", "keyphrases"])))


def saved(documents: list[dict[str, Any]], file: Path) -> Path:
    pq.write_table(as_table(documents), file)
    return file


def time_runs(documents: list[dict[str, Any]], scratch: Path) -> int:
    share, index = len(documents) // 100, scratch / "timed"
    edited = [row | {"text": row["text"][::2] + row["text"]} for row in documents[:share]] + documents[2 * share :]
    final = saved(edited, scratch / "final.parquet")
    runs: dict[str, tuple[object, ...]] = {
        "First": (saved(documents[:-share], scratch / "first.parquet"),),
        "No change": (scratch / "first.parquet",),
        "1% new": (saved(documents, scratch / "all.parquet"),),
        "1% changed, 1% pruned": (final, "--prune"),
        "`--rescore`": ("--rescore",),
    }
    print_row("Run", "Documents", "Tokenised", "Seconds", "Index on disk", header=True)
    for name, arguments in runs.items():
        seconds, summary = run(index, *arguments, "--keep-runs", 1)
        size = sum(file.stat().st_size for file in index.rglob("*"))
        counts = (f"{summary['counts'][count]:,}" for count in ("documents", "tokenised"))
        print_row(name, *counts, f"{seconds:.0f}", f"{size / 1e6:.0f} MB")

    run(scratch / "rebuilt", final)
    snapshots = [Store(Location.of(folder)).require_current() for folder in (index, scratch / "rebuilt")]
    counts_equal = all(
        pq.read_table(ours.path).sort_by("ngram").equals(pq.read_table(rebuilt.path).sort_by("ngram"))
        for ours, rebuilt in zip(
            *([snapshot.table, *snapshot.folders("counts")] for snapshot in snapshots), strict=True
        )
    )
    began = time.monotonic()
    subprocess.run([KPE, "search", "information retrieval", "--index", index], stdout=subprocess.DEVNULL, check=True)
    print(f"\nCounts equal a rebuild's: {counts_equal}. kpe search took {time.monotonic() - began:.1f} s.")
    return not counts_equal


def try_faults(documents: list[dict[str, Any]], scratch: Path) -> int:
    before, after = saved(documents[:2000], scratch / "a.parquet"), saved(documents[500:3000], scratch / "b.parquet")
    run(scratch / "start", before)
    expected = shutil.copytree(scratch / "start", scratch / "expected")
    run(expected, after, "--prune")
    print_row("Fault", "Readers then see run", "Rows that differ after the next run", header=True)
    failures = 0

    def recover(fault: str, index: Path) -> None:
        nonlocal failures
        seen = readable(index)
        run(index, after, "--prune")
        differences = index_differences(index, expected)
        print_row(fault, seen[0], differences)
        failures += differences + (seen not in ((1, 2000), (2, 2500))) + (len(os.listdir(index / "runs")) != 2)

    for number, moment in enumerate(MOMENTS):
        index = shutil.copytree(scratch / "start", scratch / f"killed-{number}")
        job = start(index, after, "--prune")
        wait_until(lambda: any(index.glob(f"runs/00000002-*/{moment}")), moment)  # noqa: B023
        kill_tree(job) if number % 2 else job.kill()  # the JVM may outlive its Python for a moment
        job.wait()
        recover(f"`kill -9` at `{moment or 'the start'}`", index)

    index = shutil.copytree(scratch / "start", scratch / "twice")
    jobs = [start(index, after, "--prune") for _ in range(2)]
    print(*(job.communicate()[1].splitlines()[-1] for job in jobs), sep="\n", file=sys.stderr)
    recover(f"Two at once, ending with {' and '.join(sorted(str(job.returncode) for job in jobs))}", index)

    size = sum(file.stat().st_size + 4096 for file in (scratch / "start").rglob("*"))
    for room in (0.3, 1.0):
        disk = scratch / f"disk-{room}"
        disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={int(size * (1 + room))}", "none", disk], check=True)
        try:
            index = shutil.copytree(scratch / "start", disk / "index")
            job = start(index, after, "--prune")
            error = job.communicate()[1].splitlines()[-1]
            print(error, file=sys.stderr)
            failures += job.returncode != 1 or "No space left" not in error
            subprocess.run(["mount", "-o", f"remount,size={size * 10}", disk], check=True)
            recover(f"A full disk, with room for {room:.0%} of the index", index)
        finally:
            subprocess.run(["umount", disk], check=True)
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("times", "faults"))
    parser.add_argument("--unshared", action="store_true", help=argparse.SUPPRESS)
    flags = parser.parse_args()
    if not flags.unshared:  # with mounts of its own, it can make a small disk
        os.execvp("unshare", ["unshare", "--mount", "--map-root-user", sys.executable, *sys.argv, "--unshared"])
    documents = labelled("acm.train")
    with tempfile.TemporaryDirectory() as scratch:
        checks = {"times": time_runs, "faults": try_faults}
        failures = sum(check(documents, Path(scratch)) for name, check in checks.items() if flags.only in (None, name))
    raise SystemExit(failures > 0)


if __name__ == "__main__":
    main()
