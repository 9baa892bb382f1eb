"""This module lists the files that a job's inputs name: files, folders and globs."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from pyarrow import fs

from kpe_spark.errors import InputError, NoDocuments
from kpe_spark.formats.files import InputFile
from kpe_spark.formats.registry import known_suffixes, with_format
from kpe_spark.store.locations import STAGING_MARK, Location, PathLike
from kpe_spark.store.manifest import MANIFEST

_WILDCARD = re.compile(r"[*?[]")
_BOOKKEEPING = {MANIFEST, "_rejects", "_temporary", "_delta_log", "_spark_metadata", ".git", ".ipynb_checkpoints"}


def list_files(inputs: Sequence[PathLike], output: Location | None = None, any_name: bool = False) -> list[InputFile]:
    """Returns each file of the inputs once. A job's own `output` is left out, in case it lies in an input folder."""
    files: dict[Location, InputFile] = {}
    for root in map(Location.of, inputs):
        try:
            if _WILDCARD.search(root.path) and not root.exists():
                found = _matching(root, output)
            else:
                found = _in_folder(root.resolved(), output) if root.is_folder() else [_named_file(root, any_name)]
        except UnicodeDecodeError as error:
            name = error.object.decode(errors="backslashreplace")
            raise InputError(f"The name of {name} is not valid UTF-8. Rename that file.") from None
        except OSError as error:
            raise InputError(f"Cannot list {root}: {error}") from error
        for file in found:
            files.setdefault(file.location, file)
    if not any(file.format or any_name for file in files.values()):
        raise NoDocuments(f"There are no {known_suffixes()} files in {', '.join(map(str, inputs))}.")
    return list(files.values())


def _named_file(location: Location, any_name: bool) -> InputFile:
    if not location.exists():
        raise InputError(f"{location} does not exist.")
    file = with_format(InputFile(location.resolved(), location.name, location.info().size or 0))
    if not file.format and not any_name:
        raise InputError(f"{location} is not of a type that kpe reads: {known_suffixes()}.")
    return file


def _matching(pattern: Location, output: Location | None) -> list[InputFile]:
    """Returns the files that a glob matches, or that lie in folders that it matches.

    They are named from its last plain folder.
    """
    base = pattern.at(posixpath.dirname(_WILDCARD.split(pattern.path)[0]))
    parts = pattern.path[len(base.path) :].lstrip("/").split("/")
    files = _in_folder(base.resolved(), output) if base.is_folder() else []
    if not (matched := [file for file in files if _matches(parts, file.name.split("/"))]):
        raise InputError(f"{pattern} does not exist, and matches no file.")
    return matched


def _matches(pattern: list[str], path: list[str]) -> bool:
    if not pattern or not path:
        return not pattern
    if pattern[0] == "**":
        return _matches(pattern[1:], path) or _matches(pattern, path[1:])
    return fnmatchcase(path[0].lower(), pattern[0].lower()) and _matches(pattern[1:], path[1:])


def _in_folder(root: Location, output: Location | None) -> list[InputFile]:
    files = []
    for entry in root.entries(recursive=True):
        file = with_format(InputFile(root.at(entry.path), entry.path[len(root.path) :].lstrip("/"), entry.size or 0))
        parts = file.name.split("/")
        if entry.type == fs.FileType.Directory or (output and output.holds(file.location)):
            continue
        if any(part in _BOOKKEEPING or STAGING_MARK in part or part.startswith("._") for part in parts):
            continue
        # _SUCCESS and .DS_Store are not documents, but _notes.txt is.
        if file.format or not any(part.startswith(("_", ".")) for part in parts):
            files.append(file)
    return files
