"""This module counts rejects and warnings by reason."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from kpe_spark.store.locations import Location
from kpe_spark.store.output import REJECTS

REASONS_SHOWN, EXAMPLES = 20, 3
_MOST_REASONS = 10_000
_OTHERS = "other reasons"
# What differs from one document to the next: a place, a library's own message, the columns found, or a count of cells.
_DETAILS = re.compile(r"(?s)(?:: | among \[|(?<=repeats) that of ).*")
_NUMBER = re.compile(r"(?<![\w,-])\d+(?![\w,])")


class Example(NamedTuple):
    where: str
    reason: str  # in full


class Group(NamedTuple):
    reason: str
    documents: int
    examples: list[Example]


class Problems:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, list[Example]] = defaultdict(list)

    def add(self, where: str, reason: str) -> None:
        kind = _NUMBER.sub("N", _DETAILS.sub("", reason)).replace("the id repeats", "the id repeats an earlier one")
        kind = kind if kind in self._counts or len(self._counts) < _MOST_REASONS else _OTHERS
        self._counts[kind] += 1
        self._examples[kind] = sorted([*self._examples[kind], Example(where, reason)])[:EXAMPLES]

    def groups(self) -> list[Group]:
        """Returns the reasons, the commonest first. Their counts add up to all that were added."""
        kinds = sorted(self._counts.keys() - {_OTHERS}, key=lambda kind: (-self._counts[kind], kind))
        groups = [Group(kind, self._counts[kind], self._examples[kind]) for kind in kinds[:REASONS_SHOWN]]
        if others := self._counts.total() - sum(group.documents for group in groups):
            groups.append(
                Group(_OTHERS, others, [self._examples[kind][0] for kind in kinds[REASONS_SHOWN:][:EXAMPLES]])
            )
        return groups


def rejects_in(folder: Location) -> list[Group]:
    problems = Problems()
    for rows in (folder / REJECTS).parquet_batches(["source", "reason"]):
        for source, reason in zip(rows["source"].to_pylist(), rows["reason"].to_pylist(), strict=True):
            problems.add(source, reason)
    return problems.groups()
