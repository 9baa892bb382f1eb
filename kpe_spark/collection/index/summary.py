"""Every attempt leaves a JSON summary for the scheduler, whether or not it publishes a run."""

import json
import os
import re
import time
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from kpe_spark.errors import KpeError, OutputError, SettingsError
from kpe_spark.store.index import LOGS, SUMMARY, Store
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import as_json

SUMMARY_VERSION = 1
_LOGS_KEPT = 30
_LOG_NAME = re.compile(r"\d{8}T\d{6}\.\d{6}Z-[0-9a-f]{8}")


@dataclass
class Attempt:
    log: Location  # a folder for its summary and its rejects
    summary: dict[str, Any]
    warnings: list[str] = field(default_factory=list)

    def warn(self, message: str) -> None:
        self.warnings.append(message)
        warnings.warn(message, stacklevel=2)


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def attempt_on(store: Store, copy_to: Location | None = None) -> Iterator[Attempt]:
    """The status is `running` from the start, so that after `kill -9` no scheduler reads an earlier success."""
    began, name = time.monotonic(), f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-{uuid.uuid4().hex[:8]}"
    fields = {"format_version": SUMMARY_VERSION, "status": "running", "index": str(store.root), "started": timestamp()}
    attempt = Attempt(store.root / LOGS / name, fields)
    if copy_to and (
        copy_to.is_folder() or (copy_to.is_local and copy_to.exists() and not os.path.isfile(copy_to.path))
    ):
        raise SettingsError(f"--summary must name a file, and {copy_to} is not one.")
    files = [copy_to] if copy_to else []
    try:
        try:
            store.create()
            files += [store.root / SUMMARY, attempt.log / SUMMARY]
            for old in list(filter(_LOG_NAME.fullmatch, (store.root / LOGS).names()))[: 1 - _LOGS_KEPT]:
                (store.root / LOGS / old).remove()
            for file in files:
                file.replace_bytes(as_json(attempt.summary))
            yield attempt
        except OSError as error:
            raise OutputError(f"Cannot update {store.root}: {error}") from error
    except BaseException as error:
        cause = str(error) if isinstance(error, KpeError) else repr(error)
        if attempt.summary["status"] == "running":
            attempt.summary |= {"status": "failed", "error": cause if isinstance(error, Exception) else "stopped"}
        if "No space left" in cause or "quota" in cause.lower():  # what killed runs left may be why
            with suppress(OSError, KpeError):
                store.discard_unfinished()
        raise
    finally:
        attempt.summary |= {"seconds": round(time.monotonic() - began, 1), "warnings": attempt.warnings}
        for file in files:
            try:
                file.replace_bytes(as_json(attempt.summary))
            except OSError as error:  # on a full disk, no summary is better than an earlier one
                with suppress(OSError):
                    file.filesystem.delete_file(file.path)
                if attempt.summary["status"] != "failed":
                    warnings.warn(f"Cannot write the summary {file}: {error}", stacklevel=2)


def finished_attempts(store: Store) -> Iterator[Attempt]:
    """Yields the finished attempts whose logs are kept, newest first."""
    for name in filter(_LOG_NAME.fullmatch, reversed((store.root / LOGS).names())):
        log = store.root / LOGS / name
        with suppress(OSError, ValueError):  # a run may be removing it
            if (summary := json.loads((log / SUMMARY).read_bytes()))["status"] != "running":
                yield Attempt(log, summary, summary.get("warnings", []))
