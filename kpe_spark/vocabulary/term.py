"""What every reader of a vocabulary gives."""

from typing import NamedTuple


class Term(NamedTuple):
    id: str
    label: str  # the preferred one
    others: tuple[str, ...] = ()
