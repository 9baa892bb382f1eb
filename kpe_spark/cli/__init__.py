"""This package is the `kpe` command. Each file in jobs/ is one of its commands under spark-submit."""

import signal
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from typer import TyperException

from kpe_spark.cli.app import app
from kpe_spark.cli.terminal import escaped, print_users_text
from kpe_spark.errors import KpeError, SettingsError


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    warnings.formatwarning = lambda message, *_, **__: f"kpe: warning: {escaped(str(message))}\n"
    # A scheduler's SIGTERM then unwinds as Ctrl-C does, which removes the unfinished output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        sys.exit(app(arguments or ["--help"], prog_name="kpe", standalone_mode=False) or 0)
    except TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "kpe")
        fault = error.format_message()
        _fail(f"{fault}{'' if fault.endswith(('.', '?')) else '.'} See {command} --help.", error.exit_code)
    except (KpeError, OSError) as error:
        _fail(str(error), 2 if isinstance(error, SettingsError) else 1)


def _fail(message: str, code: int) -> NoReturn:
    print_users_text(f"kpe: {' '.join(map(str.strip, message.splitlines()))}", sys.stderr)
    sys.exit(code)
