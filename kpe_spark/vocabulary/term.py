"""Every reader of a vocabulary gives terms."""

from typing import NamedTuple


class Term(NamedTuple):
    id: str
    label: str  # the preferred one
    others: tuple[str, ...] = ()


def tidy(label: str) -> str:
    """Returns the label with one plain space between its words."""
    return " ".join(label.split())
