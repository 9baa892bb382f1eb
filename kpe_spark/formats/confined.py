"""This module reads a packed document in a child process, so that one which inflates or crashes costs only itself.

A library cannot tell how far a document will expand before it has unpacked it, and cannot be stopped meanwhile.
"""

import faulthandler
import os
import pickle
import signal
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TypeVar

from kpe_spark.formats.records import Unreadable

MAX_EXPANSION = 300 << 20  # the bytes of memory that reading may take, besides twice the size of the file
MAX_SECONDS = 300

Result = TypeVar("Result")


def confined(read: Callable[[bytes], Result], content: bytes, kind: str) -> Result | Unreadable:
    if not hasattr(os, "fork"):
        return _attempt(read, content, kind)
    receiving, sending = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # the child uses no other thread's lock
        child = os.fork()
    if not child:
        _answer(sending, lambda: _attempt(read, content, kind), MAX_EXPANSION + 2 * len(content))
    os.close(sending)
    try:
        with open(receiving, "rb") as pipe:
            result: Result | Unreadable = pickle.load(pipe)
            return result
    except (EOFError, pickle.UnpicklingError):  # native code aborts where it gets no more memory
        return Unreadable(f"{_past_limit(kind)} or {MAX_SECONDS} seconds, or is so damaged that its reader crashed")
    finally:
        with suppress(ProcessLookupError, ChildProcessError):  # a host that ignores SIGCHLD reaps children itself
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _past_limit(kind: str) -> str:
    return f"the {kind} expands past the limit of {MAX_EXPANSION >> 20} MiB of memory"


def _attempt(read: Callable[[bytes], Result], content: bytes, kind: str) -> Result | Unreadable:
    try:
        return read(content)
    except Exception as error:  # the libraries pass on whatever their own parts raise
        is_memory = isinstance(error, MemoryError) or getattr(error, "code", None) == 2  # libxml2's code for it
        return Unreadable(_past_limit(kind) if is_memory else f"the {kind} is damaged, or past its limits: {error}")


def _answer(descriptor: int, work: Callable[[], object], most_bytes: int) -> NoReturn:
    import resource

    try:
        faulthandler.disable()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(MAX_SECONDS)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(OSError, ValueError):  # only Linux enforces this limit, and a lower one may be set already
            limit = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + most_bytes
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        with open(descriptor, "wb") as pipe:
            pickle.dump(work(), pipe)
    finally:
        os._exit(0)
