"""This module prints users' text safely, and carries out `--quiet`."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TextIO

_quiet = False


@contextmanager
def quietly(keep_output: bool) -> Iterator[None]:
    """Hides progress and the summary. Warnings and errors still reach standard error."""
    global _quiet
    _quiet = True
    try:
        with redirect_stdout(sys.stdout if keep_output else io.StringIO()):
            yield
    finally:
        _quiet = False


def is_quiet() -> bool:
    return _quiet


def escaped(line: str) -> str:
    """Escapes control characters, which must not reach the terminal from an id or a phrase."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)


def encodable(text: str, errors: str, file: TextIO | None = None) -> str:
    """Replaces what the stream cannot encode, so that no character fails a finished job."""
    encoding = (file or sys.stdout).encoding or "utf-8"
    return text.encode(encoding, errors).decode(encoding)


def print_users_text(line: str, file: TextIO | None = None) -> None:
    print(encodable(escaped(line), "backslashreplace", file), file=file)
