"""An index remembers the rejects with no id, and the empty sources, that its input had when it last had every document.

A document that seems to be gone may be in one that is new since then, so `--prune` must wait. The record is only
advice: with none, each of them is new.
"""

import json
from collections import Counter

from kpe_spark.store.index import LOGS, Store
from kpe_spark.store.manifest import as_json

_FILE, _EXPORTS_FILE = "known_rejects.json", "known_exports.json"


def read_known(store: Store) -> Counter[str]:
    try:
        return Counter(json.loads((store.root / LOGS / _FILE).read_bytes())["digests"])
    except (OSError, ValueError, KeyError):
        return Counter()


def write_known(store: Store, digests: Counter[str]) -> None:
    (store.root / LOGS / _FILE).write_bytes(as_json({"digests": digests}))


def read_exports(store: Store) -> set[str]:
    """Returns the files that have held records though their names do not say so, such as savedrecs.txt."""
    try:
        return set(json.loads((store.root / LOGS / _EXPORTS_FILE).read_bytes())["files"])
    except (OSError, ValueError, KeyError):
        return set()


def write_exports(store: Store, files: set[str]) -> None:
    (store.root / LOGS / _EXPORTS_FILE).replace_bytes(as_json({"files": sorted(files)}))
