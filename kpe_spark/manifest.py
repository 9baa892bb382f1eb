"""`_manifest.json`: what a stored folder is, in which version of its format, and how it was made."""

import hashlib
import json
import warnings
from typing import Any, TypeAlias

from kpe_spark.errors import InputError
from kpe_spark.storage import Location
from kpe_spark.text.tokens import TOKENISER

MANIFEST = "_manifest.json"
FORMAT_VERSIONS = {"keyphrases": 1, "idf": 1, "titles": 1, "ngram-counts": 1, "wikipedia": 1, "model": 1}

Manifest: TypeAlias = dict[str, Any]


def new_manifest(kind: str, settings: dict[str, Any], counts: dict[str, int], **fingerprints: Any) -> Manifest:
    return {
        "kind": kind,
        "format_version": FORMAT_VERSIONS[kind],
        "settings": settings,
        "fingerprints": {"tokeniser": TOKENISER, **fingerprints},
        "counts": counts,
    }


def write_manifest(folder: Location, manifest: Manifest) -> None:
    (folder / MANIFEST).write_bytes(json.dumps(manifest, indent=2).encode() + b"\n")


def read_manifest(folder: Location, kinds: tuple[str, ...]) -> Manifest:
    """The manifest of a folder that must be of one of `kinds`, in a version that this release reads."""
    if not folder.exists():
        raise InputError(f"{folder} does not exist.")
    if not folder.is_folder() or not (folder / MANIFEST).exists():
        raise InputError(f"{folder} has no {MANIFEST}: it is not a finished output of kpe.")
    try:
        manifest: Manifest = json.loads((folder / MANIFEST).read_bytes())
        kind, version = manifest["kind"], int(manifest["format_version"])
        tokeniser = manifest["fingerprints"]["tokeniser"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / MANIFEST} is damaged: {error!r}") from error
    if kind not in kinds:
        raise InputError(f"{folder} is of kind '{kind}', where {' or '.join(map(repr, kinds))} is needed.")
    if version > FORMAT_VERSIONS[kind]:
        raise InputError(f"{folder} has format version {version}, from a newer release. Upgrade kpe-spark.")
    if tokeniser != TOKENISER:
        message = f"{folder} was built with tokeniser {tokeniser}, not {TOKENISER}; rebuild it for the best results."
        warnings.warn(message, stacklevel=2)
    return manifest


def fingerprint(*contents: Any) -> str:
    """A short digest of bytes and contiguous arrays."""
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    return digest.hexdigest()[:16]
