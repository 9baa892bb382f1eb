"""What every reader of a vocabulary gives."""

from typing import NamedTuple


class Term(NamedTuple):
    id: str
    label: str  # the preferred one
    others: tuple[str, ...] = ()


def tidy(label: str) -> str:
    """With one plain space between words."""
    return " ".join(label.split())
