"""This script scores the HTML reader on Zyte's article extraction benchmark, and times it on one core."""

import gzip
import json
import re
import time
from collections import Counter
from statistics import mean

from kpe_spark.formats.records import Content
from kpe_spark.formats.web_pages import read_page
from scripts.shared_data import DATA

PAGES = DATA / "pages"


def pages() -> list[tuple[str, str]]:
    """Returns each page with the text of its article."""
    articles = map(json.loads, gzip.decompress((PAGES / "articles.jsonl.gz").read_bytes()).splitlines())
    return [(gzip.decompress((PAGES / "html" / it["id"]).read_bytes()).decode(), it["text"]) for it in articles]


def text_of(page: str) -> str:
    return content.text if isinstance(content := read_page(page), Content) else ""


def scores(pairs: list[tuple[str, str]]) -> tuple[float, float, float]:
    """Returns the mean precision and recall of the four-word shingles of (found, right) texts, and their F1."""
    counted = [(_shingles(found), _shingles(right)) for found, right in pairs]
    precision = mean((found & right).total() / found.total() for found, right in counted if found)
    recall = mean((found & right).total() / right.total() for found, right in counted if right)
    return 100 * precision, 100 * recall, 200 * precision * recall / (precision + recall)


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(len(words) - 3, bool(words))))


def main() -> None:
    given = pages()
    text_of(given[0][0])
    start = time.process_time()
    pairs = [(text_of(page), right) for page, right in given]
    rate = len(given) / (time.process_time() - start)
    print("precision {:.1f}, recall {:.1f}, F1 {:.1f}".format(*scores(pairs)), f"at {rate:.0f} pages a second")


if __name__ == "__main__":
    main()
