"""This module lists the files that a job's inputs name: files, folders and globs."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from kpe_spark.errors import InputError, NoDocuments
from kpe_spark.formats.files import InputFile
from kpe_spark.formats.folders import fault_of, walk
from kpe_spark.formats.lake_tables import delta_files, delta_tables
from kpe_spark.formats.registry import identified, known_suffixes, with_format
from kpe_spark.store.locations import STAGING_MARK, Location, PathLike
from kpe_spark.store.manifest import MANIFEST

_TABLE_LOG = re.compile(r"/(?:_delta_log|\.hoodie|metadata)(?:/|$)")
_WILDCARD = re.compile(r"[*?[]")
_BOOKKEEPING = {MANIFEST, "_rejects", "_temporary", "_delta_log", "_spark_metadata", ".git", ".ipynb_checkpoints"}


class Listing(NamedTuple):
    files: list[InputFile]
    empty_folders: Sequence[str] = ()


def list_files(inputs: Sequence[PathLike], output: Location | None = None, any_name: bool = False) -> list[InputFile]:
    return list_inputs(inputs, output, any_name).files


def list_inputs(
    inputs: Sequence[PathLike], output: Location | None = None, any_name: bool = False, encoding: str = "utf-8"
) -> Listing:
    """Lists each file of the inputs once. A job's own `output` is left out, in case it lies in an input folder."""
    files: dict[Location, InputFile] = {}
    empty_folders: list[str] = []
    for root in map(Location.of, inputs):
        try:
            if _WILDCARD.search(root.path) and not root.exists():
                found = _matching(root, output)
            elif root.is_folder():
                found = _in_folder(root.resolved(), output)
            else:
                found = Listing([_named_file(root, any_name, encoding)])
        except UnicodeDecodeError as error:
            name = error.object.decode(errors="backslashreplace")
            raise InputError(f"The name of {name} is not valid UTF-8. Rename that file.") from None
        except OSError as error:
            raise InputError(f"Cannot list {root}: {error}") from error
        empty_folders += found.empty_folders
        for file in found.files:
            files.setdefault(file.location, replace(file, encoding=encoding))
    listed = list(files.values())
    if not any(any_name or file.format for file in listed) and not any(identified(file).format for file in listed):
        if faulty := next((file for file in listed if file.fault), None):
            raise InputError(f"Cannot read {faulty.location}: {faulty.fault}.")
        raise NoDocuments(f"There are no {known_suffixes()} files in {', '.join(map(str, inputs))}.")
    return Listing(listed, empty_folders)


def _named_file(location: Location, any_name: bool, encoding: str) -> InputFile:
    if not location.exists():
        if location.is_local and os.path.islink(location.path):
            return with_format(InputFile(location, location.name, 0, fault=fault_of(location.path, OSError())))
        raise InputError(f"{location} does not exist.")
    file = with_format(InputFile(location.resolved(), location.name, location.info().size or 0, encoding=encoding))
    if not file.format and not any_name and not (file := identified(file)).format:
        raise InputError(f"{location} is not of a type that kpe reads: {known_suffixes()}.")
    return file


def _matching(pattern: Location, output: Location | None) -> Listing:
    """Lists the files that a glob matches, or that lie in folders that it matches.

    They are named from its last plain folder.
    """
    base = pattern.at(posixpath.dirname(_WILDCARD.split(pattern.path)[0]))
    parts = pattern.path[len(base.path) :].lstrip("/").split("/")
    found = _in_folder(base.resolved(), output, parts) if base.is_folder() else Listing([])
    if not found.files:
        raise InputError(f"{pattern} does not exist, and matches no file.")
    return found


def _matches(pattern: list[str], path: list[str]) -> bool:
    if not pattern or not path:
        return not pattern
    if pattern[0] == "**":
        return _matches(pattern[1:], path) or _matches(pattern, path[1:])
    return fnmatchcase(path[0].lower(), pattern[0].lower()) and _matches(pattern[1:], path[1:])


def _may_hold_matches(pattern: list[str], folder: list[str]) -> bool:
    return _matches(pattern, folder) or any(_matches(pattern[:end], folder) for end in range(len(folder), len(pattern)))


def _in_folder(root: Location, output: Location | None, pattern: Sequence[str] = ()) -> Listing:
    def is_wanted(name: str, may_be_folder: bool = False) -> bool:
        return not pattern or (_may_hold_matches if may_be_folder else _matches)(list(pattern), name.split("/"))

    entries = [it for it in walk(root) if not (output and output.holds(root / it.name))]
    files = [
        with_format(InputFile(root / it.name, it.name, it.size, fault=it.fault)) for it in entries if not it.is_folder
    ]
    # _SUCCESS and .DS_Store are not documents, but _notes.txt is.
    files = [file for file in files if not _is_bookkeeping(file.name) and (file.format or not _is_hidden(file.name))]
    wanted = {name for file in files if is_wanted(file.name) for name in _folders_above(file.name)} | {""}
    # A table that the glob does not reach is neither read nor refused.
    marks = (it.name for it in entries if _TABLE_LOG.split(f"/{it.name}")[0].lstrip("/") in wanted)
    for table in delta_tables(root, marks):
        current = (replace(it, name=posixpath.relpath((table / it.name).path, root.path)) for it in delta_files(table))
        files = [file for file in files if not table.holds(file.location)]
        files += [file for file in current if not file.name.startswith("../")]
    files = [file for file in files if is_wanted(file.name, bool(file.fault and not file.format))]

    filled = {folder for file in files for folder in _folders_above(file.name)}
    folders = (it.name for it in entries if it.is_folder and not _is_hidden(it.name) and not _is_bookkeeping(it.name))
    empty = [(root / name).path for name in folders if name not in filled and is_wanted(name, may_be_folder=True)]
    return Listing(files, [str(root.at(path)) for path in empty] if files else [str(root)])


def _folders_above(name: str) -> Iterator[str]:
    while name := name.rpartition("/")[0]:
        yield name


def _is_bookkeeping(name: str) -> bool:
    """macOS puts ._ before the name of a file's attributes, and Office ~$ before that of its lock."""
    parts = name.split("/")
    return any(part in _BOOKKEEPING or STAGING_MARK in part or part.startswith(("._", "~$")) for part in parts)


def _is_hidden(name: str) -> bool:
    return any(part.startswith(("_", ".")) for part in name.split("/"))
