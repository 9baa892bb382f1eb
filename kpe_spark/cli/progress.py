"""This module shows progress on standard error: as a bar in a terminal, and elsewhere as a line now and then."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kpe_spark.cli.terminal import is_quiet
from kpe_spark.progress import current_step, name_step

PATIENCE_SECONDS = 3.0  # work that is done sooner shows nothing
_POLL_SECONDS, _LINE_SECONDS = 0.5, 10

_State = tuple[str, int, int]  # in words; the tasks done; and all the tasks, or 0


@contextmanager
def show_progress(
    command: str, step: str = "starting", tasks: Callable[[], tuple[int, int]] | None = None
) -> Iterator[None]:
    """Shows progress while the block runs. `tasks` counts the tasks of a Spark job, which is never brief."""
    finished, started = threading.Event(), time.monotonic()

    def states() -> Iterator[_State]:
        while not finished.wait(_POLL_SECONDS):
            done, total = tasks() if tasks else (0, 0)
            yield f"{command}: {current_step()}" + (f", {done:,} of {total:,} tasks done" if total else ""), done, total

    def watch() -> None:
        if not is_quiet() and not finished.wait(0 if tasks else PATIENCE_SECONDS):
            (_draw_bar if sys.stderr.isatty() else _print_lines)(states(), started)

    name_step(step)
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def _draw_bar(states: Iterator[_State], started: float) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    columns = "{task.description}", BarColumn(), "{task.fields[seconds]:.0f} s"
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        bar = progress.add_task("", total=None, seconds=0)
        for words, done, total in states:
            seconds = time.monotonic() - started
            progress.update(bar, description=words, completed=done, total=total or None, seconds=seconds)


def _print_lines(states: Iterator[_State], started: float) -> None:
    next_line = started
    for words, _, _ in states:
        if (now := time.monotonic()) >= next_line:
            print(f"{words} ({now - started:.0f} s)", file=sys.stderr, flush=True)
            next_line = now + _LINE_SECONDS
