"""`_manifest.json` says what a stored folder is, in which version of its format, and how it was made."""

import hashlib
import json
import warnings
from typing import Any, TypeAlias

from kpe_spark.errors import InputError
from kpe_spark.store.locations import Location

MANIFEST = "_manifest.json"
FORMAT_VERSIONS = {
    "keyphrases": 1,
    "idf": 1,
    "titles": 1,
    "ngram-counts": 1,
    "wikipedia": 1,
    "model": 1,
    "index": 1,
    "stage": 1,
}

Manifest: TypeAlias = dict[str, Any]


def new_manifest(
    kind: str, settings: dict[str, Any], counts: dict[str, int], *, tokeniser: str, **fingerprints: Any
) -> Manifest:
    return {
        "kind": kind,
        "format_version": FORMAT_VERSIONS[kind],
        "settings": settings,
        "fingerprints": {"tokeniser": tokeniser, **fingerprints},
        "counts": counts,
    }


def as_json(content: dict[str, Any]) -> bytes:
    return json.dumps(content, indent=2).encode() + b"\n"


def write_manifest(folder: Location, manifest: Manifest) -> None:
    (folder / MANIFEST).write_bytes(as_json(manifest))


def read_manifest(folder: Location, kinds: tuple[str, ...]) -> Manifest:
    """Returns the manifest of a folder that must be of one of `kinds`, in a version that this release reads."""
    if not folder.exists():
        raise InputError(f"{folder} does not exist.")
    if not folder.is_folder() or not (folder / MANIFEST).exists():
        raise InputError(f"{folder} has no {MANIFEST}: it is not a finished output of kpe.")
    return parse_manifest(folder / MANIFEST, folder, kinds)


def parse_manifest(file: Location, folder: Location, kinds: tuple[str, ...]) -> Manifest:
    try:
        manifest: Manifest = json.loads(file.read_bytes())
        kind, version = manifest["kind"], int(manifest["format_version"])
        str(manifest["fingerprints"]["tokeniser"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{file} is damaged: {error!r}") from error
    if kind not in kinds:
        raise InputError(f"{folder} is of kind '{kind}', where {' or '.join(map(repr, kinds))} is needed.")
    if version > FORMAT_VERSIONS[kind]:
        raise InputError(f"{folder} has format version {version}, from a newer release. Upgrade kpe-spark.")
    return manifest


def warn_of_older_tokeniser(manifest: Manifest, tokeniser: str, stored_in: object, remedy: str = "rebuild it") -> None:
    if (older := manifest["fingerprints"]["tokeniser"]) != tokeniser:
        message = f"{stored_in} was built with tokeniser {older}, not {tokeniser}; {remedy} for the best results."
        warnings.warn(message, stacklevel=2)


def fingerprint(*contents: Any) -> str:
    """Returns a short digest of bytes and contiguous arrays."""
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    return digest.hexdigest()[:16]
