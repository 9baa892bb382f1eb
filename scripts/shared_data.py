"""This module says where the scripts find the public corpora, which the repository lacks, and prints figures."""

import gzip
import json
import os
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.records import to_document
from kpe_spark.languages import language_of
from kpe_spark.text.documents import Document

ROOT = Path(__file__).resolve().parent.parent
BUNDLED = ROOT / "kpe_spark" / "bundled"
DATA = Path(os.environ.get("KPE_DATA", ROOT.parent / "shared" / "data"))
ENGLISH = language_of("en")  # the language of those corpora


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


def labelled_documents(name: str) -> list[Document]:
    return [to_document(name, row, Columns(content="labelled")) for row in labelled(name)]


def unlabelled_texts() -> tuple[list[str], list[str]]:
    """Returns the ACM training abstracts, and the Wikipedia articles."""
    articles = pq.read_table(data_path("wikipedia/articles"))["text"].to_pylist()
    return [whole_text(row) for row in labelled("acm.train")], articles


def as_table(documents: list[dict[str, Any]]) -> pa.Table:
    return pa.table({name: [document.get(name) for document in documents] for name in ("id", "title", "text")})


def whole_text(document: dict[str, Any]) -> str:
    """Joins the title to the text, for tools that take no title."""
    return f"{document['title']}\n{document['text']}" if document.get("title") else document["text"]


def print_row(*cells: object, header: bool = False) -> None:
    """Prints a row of a Markdown table, ready for the docs."""
    row = f"| {' | '.join(map(str, cells))} |"
    print(f"\n{row}\n{'|---' * len(cells)}|" if header else row, flush=True)
