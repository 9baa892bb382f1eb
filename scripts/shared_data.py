"""Where the scripts find the public corpora, which are not part of the repository."""

import gzip
import json
import os
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUNDLED = ROOT / "kpe_spark" / "bundled"
DATA = Path(os.environ.get("KPE_DATA", ROOT.parent / "shared" / "data"))


def data_path(relative: str) -> Path:
    path = DATA / relative
    if not path.exists():
        raise SystemExit(f"{path} is missing. Set KPE_DATA to the data folder; docs/development.md lists its files.")
    return path


def labelled_path(name: str) -> Path:
    return data_path(f"keyphrases/{name}.jsonl.gz")


def labelled(name: str) -> list[dict[str, Any]]:
    with gzip.open(labelled_path(name), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
