"""An index remembers the rejects with no id, and the empty sources, that its input had when it last had every document.

A document that seems to be gone may be in one that is new since then, so `--prune` must wait. The record is only
advice: with none, each of them is new.
"""

import json
from collections import Counter

from kpe_spark.store.index import LOGS, Store
from kpe_spark.store.manifest import as_json

_FILE = "known_rejects.json"


def read_known(store: Store) -> Counter[str]:
    try:
        return Counter(json.loads((store.root / LOGS / _FILE).read_bytes())["digests"])
    except (OSError, ValueError, KeyError):
        return Counter()


def write_known(store: Store, digests: Counter[str]) -> None:
    (store.root / LOGS / _FILE).write_bytes(as_json({"digests": digests}))
