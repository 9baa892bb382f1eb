"""Runs the jobs on a standalone cluster from a packed environment, and compares every row with a local run's."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq

from kpe_spark.collection.index.rows import ROW_SCHEMA, current_rows
from kpe_spark.store.index import Store
from kpe_spark.store.locations import Location
from scripts.check.standalone_cluster import Cluster, kill_tree, standalone_cluster, wait_until
from scripts.shared_data import ROOT, labelled_path, print_row

_PACKED_PYTHON = "./environment/bin/python"
_PIPELINE = """
import sys
from pyspark.sql import SparkSession
from kpe_spark.ml import KeyphraseEstimator
frame = SparkSession.builder.getOrCreate().read.json(sys.argv[1]).select("id", "title", "text").repartition(4)
KeyphraseEstimator(titleCol="title").fit(frame).transform(frame).write.parquet(sys.argv[2])
"""


def submit(master: str, job: Path, *arguments: object, archive: Path | None = None, python: str = "") -> psutil.Popen:
    flags = [
        "--master",
        master,
        "--conf",
        "spark.ui.enabled=false",
        *(["--archives", f"{archive}#environment"] * bool(archive)),
    ]
    pythons = {
        "PYSPARK_DRIVER_PYTHON": sys.executable,
        "PYSPARK_PYTHON": python or (_PACKED_PYTHON if archive else sys.executable),
    }
    command = [Path(sys.executable).with_name("spark-submit"), *flags, job, *arguments]
    environment = os.environ | pythons | {"SPARK_LOCAL_IP": "127.0.0.1"}
    with tempfile.NamedTemporaryFile("w", delete=False) as log:
        process = psutil.Popen(list(map(str, command)), env=environment, stdout=log, stderr=log)
    process.log, process.began = Path(log.name), time.monotonic()
    return process


def finish(job: psutil.Popen, code: int = 0) -> tuple[str, str]:
    """Waits for a job, and returns its seconds and its output."""
    job.wait()
    output = job.log.read_text()
    job.log.unlink()
    if job.returncode != code:
        raise SystemExit(f"{output[-6000:]}\nThis ended with {job.returncode}, not {code}: {' '.join(job.args)}")
    return f"{time.monotonic() - job.began:.0f} s", output


def differing(ours: pa.Table, local: pa.Table, key: str = "id") -> int:
    pairs = zip(ours.sort_by(key).to_pylist(), local.sort_by(key).to_pylist(), strict=True)
    return sum(first != second for first, second in pairs)


def index_differences(ours: Path, local: Path) -> int:
    snapshots = [Store(Location.of(folder)).require_current() for folder in (ours, local)]
    rows, local_rows = (pa.Table.from_batches(current_rows(snapshot, ROW_SCHEMA.names)) for snapshot in snapshots)
    table, local_table = (pq.read_table(snapshot.table.path) for snapshot in snapshots)
    return differing(rows, local_rows) + differing(table, local_table, "ngram")


def kill_an_executor(cluster: Cluster, folder: Path, pattern: str) -> None:
    """Kills an executor once one task of that write is done, while others are running."""

    def one_is_done() -> bool:
        # The tasks of extract open their own files as they begin, so a third on two cores means that one has ended.
        return any(folder.glob(f"{pattern}/_temporary/0/task_*")) or len([*folder.glob(f"{pattern}/*-ledger.*")]) > 2

    wait_until(one_is_done, f"a finished task in {pattern}")
    kill_tree(cluster.executors()[0])


def compare_results(cluster: Cluster, scratch: Path, archive: Path) -> int:
    first, second = labelled_path("acm.train"), labelled_path("semeval2010.train")
    index, extract, pipeline = ROOT / "jobs" / "index.py", ROOT / "jobs" / "extract.py", scratch / "pipeline.py"
    pipeline.write_text(_PIPELINE)
    print_row("Job", "Executors killed", "Rows that differ", header=True)
    total = 0

    def compare(name: str, job: Path, output: str, *arguments: object, kill_in: tuple[str, ...] = ()) -> None:
        nonlocal total
        local, ours = scratch / f"local-{output}", scratch / f"cluster-{output}"
        finish(submit("local[2]", job, *arguments, local))
        running = submit(cluster.url, job, *arguments, ours, archive=archive)
        for pattern in kill_in:
            kill_an_executor(cluster, scratch, pattern)
        finish(running)
        count = index_differences(ours, local) if job == index else differing(*map(pq.read_table, (ours, local)))
        print_row(name, len(kill_in), count)
        total += count

    compare("`extract`", extract, "b", first, "--partitions", 16, "-o", kill_in=("cluster-b.*/scratch",))
    steps = ("cluster-index/runs/*/counts", "cluster-index/runs/*/documents")
    compare("`index`, first run", index, "index", first, "--partitions", 16, "--index", kill_in=steps)
    compare("`index`, with papers added", index, "index", first, second, "--index")
    compare("`KeyphraseEstimator`", pipeline, "ml", first)
    return total


def show_errors(cluster: Cluster, scratch: Path, archive: Path) -> None:
    source, job, out = labelled_path("acm.train"), ROOT / "jobs" / "extract.py", scratch / "never"
    (cluster.private / "a.txt").write_text("Peat bogs store carbon.")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", scratch / "bare"], check=True)
    trials = {
        "the driver's Python": lambda: submit(cluster.url, job, source, "-o", out),
        "the packages": lambda: submit(cluster.url, job, source, "-o", out, python=f"{scratch}/bare/bin/python"),
        "the input": lambda: submit(cluster.url, job, cluster.private / "a.txt", "-o", out, archive=archive),
        "the output folder": lambda: submit(cluster.url, job, source, "-o", cluster.private / "out", archive=archive),
    }
    print_row("Executors lack", "Stopped after", "Error", header=True)
    for lacking, start in trials.items():
        seconds, output = finish(start(), code=1)
        [error] = [line for line in output.splitlines() if line.startswith("kpe: ")]
        if "xecutor" not in error or "Traceback" in output:
            raise SystemExit(f"With no {lacking}, the error is not clear: {output[-3000:]}")
        print_row(lacking, seconds, error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--archive", type=Path, help="from scripts/pack; by default it is made now")
    archive = parser.parse_args().archive
    with tempfile.TemporaryDirectory() as name, standalone_cluster(scratch := Path(name)) as cluster:
        if not archive:
            archive = cluster.private / "environment.tar.gz"
            subprocess.run(
                [ROOT / "scripts" / "pack", archive], env=os.environ | {"PYTHON": sys.executable}, check=True
            )
        show_errors(cluster, scratch, archive)
        differences = compare_results(cluster, scratch, archive)
    raise SystemExit(differences > 0)


if __name__ == "__main__":
    main()
