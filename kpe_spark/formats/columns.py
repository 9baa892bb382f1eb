"""This module tells which of a record's columns hold its id, title, text and labels."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from kpe_spark.formats.dialects import DIALECT_NAMES, export_columns, plain_name

# The first name of each is taken wherever it stands. Of the others, only one may be present.
_USUAL_NAMES = {
    "id": "id docid documentid paperid articleid recordid identifier uid uuid pmid doi".split(),
    "title": "title headline documenttitle articletitle papertitle".split(),
    "text": "text abstract body content contents fulltext bodytext article document description".split(),
    "labels": "keyphrases keywords authorkeywords labels tags".split(),
}
_ALL_USUAL = frozenset(name for names in _USUAL_NAMES.values() for name in names)
_KEYWORDS_PLUS = (("ID", "TI"), ("id", "ti"), ("Id", "Ti"))  # what ID holds in the tables of Web of Science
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
        return _resolve_id(self, names)

    def for_fixed(self, names: tuple[str, ...]) -> "Columns":
        """Forgets the given names that a format with fixed columns lacks. They are meant for the tables beside it."""
        given = (self.id, self.title, self.text, self.labels)
        id, title, text, labels = (name if name and named_like(names, name) else None for name in given)
        return replace(self, id=id, title=title, text=text, labels=labels)

    def names_itself(self, name: str) -> bool:
        """Tells whether the user has named this column."""
        return plain_name(name) in self._given

    @cached_property
    def _given(self) -> set[str]:
        return {plain_name(own) for own in (self.id, self.title, self.text, self.labels, *self.kept) if own}

    def known(self, name: str) -> bool:
        """Tells whether a column of this name could be one that is read."""
        return self.names_itself(name) or plain_name(name) in _ALL_USUAL

    def needs(self, name: str) -> bool:
        """Tells whether a reader that can skip columns must read this one."""
        if self.only:
            return name in self.only
        return self.known(name) or name.lower() == "stemmed" or plain_name(name) in DIALECT_NAMES


@lru_cache(1024)
def named_like(names: tuple[str, ...], wanted: str) -> str | None:
    return wanted if wanted in names else next((name for name in names if plain_name(name) == plain_name(wanted)), None)


@lru_cache(256)
def _resolve(columns: Columns, names: tuple[str, ...]) -> Found:
    """An export's names only fill what the usual ones leave open, and never change an id that those derive."""
    export = export_columns(names)
    title = _find(columns, names, "title", columns.title, required=columns.by_line and not export)
    if columns.by_line:
        return Found(title=title or export["title"])
    text = _find(columns, names, "text", columns.text, required=not export or columns.text is not None)
    id, labels = columns.id_among(names), None
    if columns.content == "labelled":
        labels = _find(columns, names, "labels", columns.labels, required=not export or columns.labels is not None)
        labels = labels or export["keywords"]
    if export and (id or not text):
        title, text = title or export["title"], text or export["text"]
    return Found(id, title, text, labels)


@lru_cache(256)
def _resolve_id(columns: Columns, names: tuple[str, ...]) -> str | None:
    export = export_columns(names)
    if columns.id or not export:
        return _find(columns, names, "id", columns.id, required=columns.id is not None)
    own = tuple(name for name in names if (name, export["title"]) not in _KEYWORDS_PLUS)
    try:
        usual = _find(columns, own, "id", None, required=False)
    except AmbiguousColumns:
        if export["id"]:
            return export["id"]
        raise
    is_derived = own == names and _find(columns, names, "text", columns.text, required=False)
    return usual or (None if is_derived else export["id"])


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
