"""Runs build-idf and extract through spark-submit on whole corpora, and compares every row with `Extractor`'s."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq

from kpe_spark import Extractor
from scripts.shared_data import ROOT, as_table, labelled, labelled_path, print_row

CORPORA = {"ACM abstracts": ["acm.train"], "SemEval papers": ["semeval2010.train", "semeval2010.test"]}
PARTITIONS = (None, 1, 13)


def submit(master: str, job: str, *arguments: object) -> str:
    """Returns the seconds that the job takes, start-up included."""
    command = ["spark-submit", "--master", master, "--conf", "spark.ui.enabled=false", ROOT / "jobs" / job, *arguments]
    started = time.perf_counter()
    environment = {"SPARK_LOCAL_IP": "127.0.0.1"} | dict(os.environ)
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    return f"{time.perf_counter() - started:.0f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--master", default="local[2]")
    master = parser.parse_args().master

    print_row("Corpus", "Documents", "Partitions", "build-idf", "extract", "Rows that differ", header=True)
    failed = False
    for corpus, names in CORPORA.items():
        paths = [labelled_path(name) for name in names]
        documents = as_table([document for name in names for document in labelled(name)])
        expected = None
        for partitions in PARTITIONS:
            with tempfile.TemporaryDirectory() as scratch:
                idf, out = Path(scratch, "idf"), Path(scratch, "out")
                flags = ["--partitions", partitions] if partitions else []
                counting = submit(master, "build_idf.py", *paths, "-o", idf, *flags)
                extracting = submit(master, "extract.py", *paths, "-o", out, "--tables", idf, *flags)
                # From the first table only, so that a table which varies with the partitioning shows too.
                expected = expected or Extractor(tables=idf).extract_batch(documents).sort_by("id").to_pylist()
                found = pq.read_table(out).sort_by("id").to_pylist()
            differing = sum(ours != theirs for ours, theirs in zip(found, expected, strict=True))
            print_row(corpus, f"{len(found):,}", partitions or "default", counting, extracting, differing)
            failed |= differing > 0
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
