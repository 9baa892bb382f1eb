"""The time, memory and shuffle of a whole Spark job."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from shared_data import ROOT

CORES = 2


@dataclass(frozen=True)
class Usage:
    seconds: float
    busy: float  # the share of the cores' time that was used
    peak_bytes: int  # resident, of all its processes together
    worker_bytes: int  # the most that one Python worker had to itself
    shuffled_bytes: int


def timed_job(job: str, source: Path, output: Path, *flags: object) -> Usage:
    """One of jobs/, start-up included."""
    destination = "--index" if job == "index.py" else "-o"
    return timed(ROOT / "jobs" / job, source, destination, output, "--master", f"local[{CORES}]", *flags)


def timed(script: Path, *arguments: object) -> Usage:
    with tempfile.TemporaryDirectory() as logs, tempfile.TemporaryFile("w+") as errors:
        settings = {"enabled": "true", "dir": logs, "compress": "false", "rolling.enabled": "false"}
        logging = " ".join(f"--conf spark.eventLog.{name}={value}" for name, value in settings.items())
        environment = os.environ | {"PYSPARK_SUBMIT_ARGS": f"{logging} pyspark-shell"}
        command = list(map(str, [sys.executable, script, *arguments]))
        started, idle, peak, worker_peak = time.perf_counter(), psutil.cpu_times().idle, 0, 0
        driver = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=errors)
        while driver.poll() is None:
            with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                processes = [psutil.Process(driver.pid), *psutil.Process(driver.pid).children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in processes))
                workers = (process for process in processes if "pyspark.daemon" in process.cmdline())
                worker_peak = max([worker_peak, *(worker.memory_full_info().uss for worker in workers)])
                driver.wait(1)
        seconds = time.perf_counter() - started
        if driver.returncode:
            errors.seek(0)
            raise SystemExit(f"{errors.read()[-2000:]}\nThis failed: {' '.join(command)}")
        busy = 1 - (psutil.cpu_times().idle - idle) / (seconds * (os.cpu_count() or CORES))
        return Usage(seconds, busy, peak, worker_peak, _shuffled_bytes(Path(logs)))


def _shuffled_bytes(logs: Path) -> int:
    lines = (line for log in logs.glob("local-*") for line in log.read_text().split("\n"))
    tasks = (json.loads(line) for line in lines if line.startswith('{"Event":"SparkListenerTaskEnd"'))
    return sum(
        task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"]
        for task in tasks
        if "Task Metrics" in task
    )
