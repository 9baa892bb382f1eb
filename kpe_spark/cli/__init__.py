"""The `kpe` command. Each file in jobs/ is one of its commands under spark-submit."""

import signal
import sys
import warnings
from collections.abc import Sequence

from kpe_spark.cli.app import app
from kpe_spark.errors import KpeError, SettingsError


def main(arguments: Sequence[str] | None = None) -> None:
    warnings.formatwarning = lambda message, *_, **__: f"kpe: warning: {message}\n"
    # A scheduler's SIGTERM then unwinds as Ctrl-C does, which removes the unfinished output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(arguments, prog_name="kpe")
    except KpeError as error:
        print(f"kpe: {' '.join(str(error).splitlines())}", file=sys.stderr)
        sys.exit(2 if isinstance(error, SettingsError) else 1)
