"""The samples that commit bf0a87b wrote. They are never edited, and the tests beside this file stay for good."""

import json

from tests.support import STORED, read_jsonl

RELEASED = STORED / "bf0a87b"
DOCUMENTS = read_jsonl(RELEASED / "documents.jsonl")
INTERFACE = json.loads((RELEASED / "interface.json").read_text())
TOP_FIVE = {use["name"]: use for use in read_jsonl(RELEASED / "top-five.jsonl")}


def keywords_of(use):
    """Returns the keywords of `Extractor` that gave these stored results."""
    given = use["keywords"]
    return {"model": RELEASED / given["model"], "tables": [RELEASED / name for name in given.get("tables", [])]}
