"""This module measures the time, memory and shuffle of a whole Spark job."""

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

from scripts.shared_data import ROOT

CORES = 2


@dataclass(frozen=True)
class Usage:
    seconds: float
    busy: float  # the share of the cores' time that was used
    peak_bytes: int  # resident, of all its processes together
    worker_bytes: int  # the most that one Python worker had to itself
    shuffled_bytes: int


def timed_job(job: str, source: Path, output: Path, *flags: object) -> Usage:
    """Measures one of jobs/, start-up included."""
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
            resident, of_worker = _memory(driver.pid)
            peak, worker_peak = max(peak, resident), max(worker_peak, of_worker)
            with suppress(subprocess.TimeoutExpired):
                driver.wait(1)
        seconds = time.perf_counter() - started
        if driver.returncode:
            errors.seek(0)
            raise SystemExit(f"{errors.read()[-2000:]}\nThis failed: {' '.join(command)}")
        busy = 1 - (psutil.cpu_times().idle - idle) / (seconds * (os.cpu_count() or CORES))
        return Usage(seconds, busy, peak, worker_peak, _shuffled_bytes(Path(logs)))


def _memory(driver: int) -> tuple[int, int]:
    """Returns the memory of all the processes, and of the largest worker.

    Spark's launcher may leave a zombie among them.
    """
    resident = of_worker = 0
    with suppress(psutil.NoSuchProcess):
        for process in (psutil.Process(driver), *psutil.Process(driver).children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                resident += process.memory_info().rss
                if "pyspark.daemon" in process.cmdline():
                    of_worker = max(of_worker, process.memory_full_info().uss)
    return resident, of_worker


def _shuffled_bytes(logs: Path) -> int:
    lines = (line for log in logs.glob("local-*") for line in log.read_text().split("\n"))
    tasks = (json.loads(line) for line in lines if line.startswith('{"Event":"SparkListenerTaskEnd"'))
    return sum(
        task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"]
        for task in tasks
        if "Task Metrics" in task
    )
