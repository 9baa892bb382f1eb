"""This module holds the decorators that compile loops with numba, and keep the machine code between runs."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from kpe_spark.kernels.garbage import collector_paused
from kpe_spark.kernels.installed import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: reordered arithmetic would let a score depend on its place in a batch.
# No runtime: kernels allocate nothing, and counting references to arrays would cost more than most helpers do.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}

# A helper is compiled again for each width of integer that it is given. In a kernel, `int` keeps the width.
wide = cast(Callable[[Any], int], np.int64)


def kernel(function: Function) -> Function:
    """Compiles `function` on first use. A kernel fills arrays that its caller allocates."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder()
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    try:
        with suppress(RuntimeError, OSError):  # no folder is writable, so each process compiles for itself
            compiled._cache = _ForgivingCache(function)  # as `cache=True` would, but with this class
        return cast(Function, compiled)
    finally:
        numba.config.CACHE_DIR = users_folder


def helper(function: Function) -> Function:
    """Marks a function for kernels to call, which compiles faster than a kernel. From Python it runs as written."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


class _ForgivingCache(FunctionCache):
    """A cache that is damaged, or cannot be written, only costs a compilation."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # it reads the index again, which may be damaged and read-only
            super().save_overload(signature, compiled)


class _QuickCompilation(event.Listener):
    """Kernels that gain from vectors use `lanes`, so LLVM's costlier passes would only slow a cold worker's start.

    numba compiles under one lock, so these settings reach no other code.
    """

    def __init__(self) -> None:
        self._undo: list[ExitStack] = []

    def on_start(self, compilation: Any) -> None:
        self._undo.append(undo := ExitStack())
        if compilation.data["dispatcher"].py_func.__module__.startswith("kpe_spark."):
            for name, value in (("OPT", type(numba.config.OPT)(1)), ("LOOP_VECTORIZE", 0)):
                undo.callback(setattr, numba.config, name, getattr(numba.config, name))
                setattr(numba.config, name, value)
            undo.enter_context(collector_paused())

    def on_end(self, _: Any) -> None:
        self._undo.pop().close()


event.register("numba:compile", _QuickCompilation())


def _cache_folder() -> str:
    """Returns a folder that belongs to this state of all the package's sources.

    numba alone watches only a kernel's own file, and would miss a change to a callee or a constant in another.
    """
    root = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(root, "kpe-spark", source_digest((".py",)))
