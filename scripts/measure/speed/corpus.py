"""This module makes corpora of any size from the real documents, and keeps them in out/."""

import random
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from scripts.shared_data import ROOT, data_path, labelled

FOLDER = ROOT / "out" / "benchmark"
_FILE_BYTES = 32_000_000
_RARE_SPELLINGS = ("ph", "z", "rg", "ya")


@cache
def real_documents() -> list[tuple[str | None, str]]:
    """Returns the Wikipedia articles, ACM's abstracts and two sets of papers, mixed."""
    rows = pq.read_table(data_path("wikipedia/articles"), columns=["title", "text"]).to_pylist()
    rows += [row for name in ("acm.train", "semeval2010.train", "krapivin.train") for row in labelled(name)]
    random.Random(0).shuffle(rows)
    return [(row.get("title"), row["text"]) for row in rows]


def documents() -> Iterator[dict[str, str | None]]:
    """Yields the real documents, and then copies without end.

    A copy has its sentences in a new order, and new rare words.
    """
    for copy in count():
        chance, letter = random.Random(copy), chr(ord("a") + copy % 26)
        for number, (title, text) in enumerate(real_documents()):
            if copy:
                sentences = text.split(". ")
                chance.shuffle(sentences)
                text = ". ".join(sentences)
                for spelling in _RARE_SPELLINGS:
                    text = text.replace(spelling, spelling + letter)
            yield {"id": f"{copy}-{number}", "title": title, "text": text}


def made(name: str, make: Callable[[Path], object]) -> Path:
    """Returns a folder that `make` fills the first time."""
    if not (FOLDER / name).exists():
        draft = FOLDER / f"draft-{name}"
        draft.mkdir(parents=True, exist_ok=True)
        make(draft)
        draft.rename(FOLDER / name)
    return FOLDER / name


def corpus(megabytes: int) -> Path:
    """Returns a folder of Parquet with just over that much text."""

    def make(folder: Path) -> None:
        source = documents()
        for start in range(0, megabytes * 10**6, _FILE_BYTES):
            rows, room = [], min(_FILE_BYTES, megabytes * 10**6 - start)
            while room > 0:
                rows.append(row := next(source))
                room -= len(f"{row['title'] or ''}{row['text']}".encode())
            pq.write_table(pa.Table.from_pylist(rows), folder / f"{start:012}.parquet", row_group_size=1000)

    return made(f"{megabytes}-mb", make)
