"""The time and memory of a whole Spark job."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from shared_data import ROOT

CORES = 2


def timed_job(job: str, source: Path, output: Path) -> tuple[float, int]:
    """Seconds, and the peak of the resident bytes of all its processes together."""
    command = [sys.executable, ROOT / "jobs" / job, source, "-o", output, "--master", f"local[{CORES}]"]
    started, peak = time.perf_counter(), 0
    driver = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while driver.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(process.memory_info().rss for process in [driver, *driver.children(recursive=True)]))
        time.sleep(0.2)
    if driver.returncode:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    return time.perf_counter() - started, peak
