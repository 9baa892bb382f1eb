"""This module walks a folder. It follows links, but not round a loop, and reports what it cannot enter."""

import os
from collections import deque
from typing import NamedTuple

from pyarrow import fs

from kpe_spark.store.locations import Location

UNREACHABLE = "it cannot be reached"
_NO_FILE = f"{UNREACHABLE}: it is a pipe or a device, and no file"


class Found(NamedTuple):
    name: str  # its path below the folder
    size: int = 0
    is_folder: bool = False
    fault: str | None = None


class _Loop(Exception):
    pass


def walk(root: Location) -> list[Found]:
    if not root.is_local:
        return [
            Found(entry.path[len(root.path) :].lstrip("/"), entry.size or 0, entry.type == fs.FileType.Directory)
            for entry in root.entries(recursive=True)
        ]
    try:
        return sorted(_walk(root.path, each_once=False))
    except _Loop:
        return sorted(_walk(root.path, each_once=True))


def fault_of(path: str, error: OSError) -> str:
    is_dead = os.path.islink(path) and not os.path.exists(path)
    return f"{UNREACHABLE}: {f'the link to {os.readlink(path)!a} is dead' if is_dead else error.strerror}"


def _walk(root: str, each_once: bool) -> list[Found]:
    """Folders that are reached through links come last, so that a folder which is seen once has its real name."""
    found: list[Found] = []
    seen: set[str] = set()
    pending: deque[tuple[str, str, tuple[str, ...]]] = deque([("", root, ())])
    while pending:
        name, real, above = pending.popleft()
        if real in above or (name and (root + "/").startswith(real.rstrip("/") + "/")) or (each_once and real in seen):
            if not each_once:
                raise _Loop
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(real), key=lambda entry: entry.name)
        except OSError as error:
            if not name:
                raise
            found.append(Found(name, fault=fault_of(real, error)))
            continue
        found += [Found(name, is_folder=True)] if name else []
        for entry in entries:
            inner = f"{name}/{entry.name}" if name else entry.name
            os.fsencode(inner).decode()  # which refuses a name that Spark could not pass on
            try:
                if not entry.is_dir():
                    found.append(Found(inner, entry.stat().st_size, fault=None if entry.is_file() else _NO_FILE))
                elif entry.is_symlink():
                    pending.append((inner, os.path.realpath(entry.path), (*above, real)))
                else:
                    pending.appendleft((inner, entry.path, (*above, real)))
            except OSError as error:
                found.append(Found(inner, fault=fault_of(entry.path, error)))
    return found
