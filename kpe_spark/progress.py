"""Long work says here what it is doing just now, and cli/progress.py shows it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_step, _done = "starting", 0


def name_step(description: str) -> None:
    global _step, _done
    _step, _done = description, 0


def counting(items: Iterable[Item], description: str, size: Callable[[Item], int] = lambda _: 1) -> Iterator[Item]:
    """Yields `items`, and counts them as a step."""
    global _done
    name_step(description)
    for item in items:
        yield item
        _done += size(item)


def current_step() -> str:
    return f"{_step}, {_done:,} done" if _done else _step
