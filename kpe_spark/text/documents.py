"""A document is what a reader gives for one record, or a reject in its place."""

from typing import Any, NamedTuple


class Document(NamedTuple):
    source: str  # the file, and the place in it
    id: str | None = None
    title: str | None = None
    text: str | None = None
    keyphrases: list[list[str]] | None = None  # the accepted forms of each
    stemmed: bool = False
    reason: str | None = None  # why it is rejected
    kept: tuple[Any, ...] = ()  # the values of `Columns.kept`

    @property
    def length(self) -> int:
        return len(self.title or "") + len(self.text or "")
