"""Each record of a bibliographic export becomes a row with the same columns, whatever its format."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.dialects import year_in
from kpe_spark.formats.records import Unreadable


class Entry(NamedTuple):
    id: str | None  # a database's own, which is preferred to the DOI
    doi: str | None
    title: str | None
    abstract: str | None
    date: str | None
    journal: str | None
    authors: Sequence[str]
    keywords: Sequence[str]

    def record(self, columns: Columns) -> dict[str, Any] | Unreadable:
        doi = found[0] if (found := re.search(r"10\.\d+/\S+", self.doi or "")) else None
        if not self.title and not self.abstract:
            return Unreadable("the record has neither a title nor an abstract", {"id": self.id or doi})
        keywords = _filled(self.keywords)
        return {
            "id": self.id or doi,
            "doi": doi,
            "title": self.title or None,
            "abstract": self.abstract or "",
            "year": year_in(self.date),
            "journal": self.journal or None,
            "authors": "; ".join(_filled(self.authors)) or None,
            "keywords": keywords if columns.content == "labelled" else "; ".join(keywords) or None,
        }


def _filled(items: Iterable[str]) -> list[str]:
    return list(filter(None, map(str.strip, items)))
