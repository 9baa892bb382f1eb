"""Progress on standard error: a bar in a terminal, and a plain line now and then elsewhere."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from py4j.protocol import Py4JError
from pyspark import SparkContext
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from kpe_spark.spark.steps import current_step

_POLL_SECONDS, _LINE_SECONDS = 0.5, 10


@contextmanager
def show_progress(context: SparkContext, name: str) -> Iterator[None]:
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn())
    finished = threading.Event()

    def watch(progress: Progress) -> None:
        bar = progress.add_task(f"{name}: starting", total=None)
        started = time.monotonic()
        next_line = started
        with suppress(Py4JError, OSError):  # the job itself reports a JVM that has gone
            while not finished.wait(_POLL_SECONDS):
                done, total = _running_tasks(context)
                description = f"{name}: {current_step()}" + (f", {done:,} of {total:,} tasks done" if total else "")
                progress.update(bar, description=description, completed=done, total=total or None)
                if not console.is_terminal and time.monotonic() >= next_line:
                    console.print(f"{description} ({time.monotonic() - started:.0f} s)", highlight=False)
                    next_line = time.monotonic() + _LINE_SECONDS

    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        watcher = threading.Thread(target=watch, args=[progress], daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()


def _running_tasks(context: SparkContext) -> tuple[int, int]:
    """Of the running stages' tasks, how many are done and how many there are."""
    tracker = context.statusTracker()
    stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
    return sum(stage.numCompletedTasks for stage in stages), sum(stage.numTasks for stage in stages)
