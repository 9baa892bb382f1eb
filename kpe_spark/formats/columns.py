"""This module tells which of a record's columns hold its id, title, text and labels."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

# The first name of each is taken wherever it stands. Of the others, only one may be present.
_USUAL_NAMES = {
    "id": "id docid documentid paperid articleid recordid identifier uid uuid pmid doi".split(),
    "title": "title headline documenttitle articletitle papertitle".split(),
    "text": "text abstract body content contents fulltext bodytext article document description".split(),
    "labels": "keyphrases keywords authorkeywords labels tags".split(),
}
_NAMES_SHOWN = 20


class ColumnError(Exception):
    """Its message says which columns there are, and names the flag."""


class AmbiguousColumns(ColumnError):
    pass


class Found(NamedTuple):
    id: str | None = None
    title: str | None = None
    text: str | None = None
    labels: str | None = None


@dataclass(frozen=True)
class Columns:
    """This says what to take from each record. A name that is not given is looked for among the usual ones."""

    id: str | None = None
    title: str | None = None
    text: str | None = None
    content: Literal["documents", "labelled", "titles", "counts"] = "documents"
    kept: tuple[str, ...] = ()  # the user's own, to carry to the output
    labels: str | None = None
    only: tuple[str, ...] = ()  # where given, a reader may leave all other columns null

    @property
    def by_line(self) -> bool:
        """Tells whether a plain text file holds a record on each line."""
        return self.content in ("titles", "counts")

    def among(self, names: tuple[str, ...]) -> Found:
        return _resolve(self, names)

    def id_among(self, names: tuple[str, ...]) -> str | None:
        """Returns the column with ids, even where the other columns are at fault."""
        return _find(self, names, "id", self.id, required=self.id is not None)

    def known(self, name: str) -> bool:
        """Tells whether a column of this name could be one that is read."""
        given = (plain_name(own) for own in (self.id, self.title, self.text, self.labels, *self.kept) if own)
        return plain_name(name) in given or any(plain_name(name) in usual for usual in _USUAL_NAMES.values())

    def needs(self, name: str) -> bool:
        """Tells whether a reader that can skip columns must read this one."""
        return name in self.only if self.only else self.known(name) or name.lower() == "stemmed"


def plain_name(name: str) -> str:
    """Returns a form in which "Doc ID", "doc_id" and "docId" are one name."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


@lru_cache(1024)
def named_like(names: tuple[str, ...], wanted: str) -> str | None:
    return wanted if wanted in names else next((name for name in names if plain_name(name) == plain_name(wanted)), None)


@lru_cache(256)
def _resolve(columns: Columns, names: tuple[str, ...]) -> Found:
    title = _find(columns, names, "title", columns.title, required=columns.by_line)
    if columns.by_line:
        return Found(title=title)
    text = _find(columns, names, "text", columns.text, required=True)
    labels = _find(columns, names, "labels", columns.labels, required=True) if columns.content == "labelled" else None
    return Found(columns.id_among(names), title, text, labels)


@lru_cache(1024)
def _find(columns: Columns, names: tuple[str, ...], role: str, given: str | None, required: bool) -> str | None:
    named = filter(None, (columns.id, columns.title, columns.text, columns.labels))
    taken = set() if given else set(map(plain_name, named))
    free = [name for name in names if plain_name(name) not in taken]
    first, *others = [given] if given else _USUAL_NAMES[role]
    advice = f"; name it with --{role}-column"
    for matches in (
        [name for name in free if name == first],
        [name for name in free if plain_name(name) == plain_name(first)],
        [name for name in free if plain_name(name) in others],
    ):
        if len(matches) > 1:
            raise AmbiguousColumns(f"the {role} could be in any of the columns {matches}{advice}")
        if matches:
            return matches[0]
    if required:
        raise ColumnError(f"no column '{first}' among {list(names[:_NAMES_SHOWN])}{advice}")
    return None
