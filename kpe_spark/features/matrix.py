"""All of the ranker's features. A stored model names those it uses, so a name keeps its meaning for good."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.candidates.phrases import find_candidates
from kpe_spark.features.context import Columns, Context
from kpe_spark.features.familiarity import KeyphraseCounts, familiarity
from kpe_spark.features.frequency import frequency, nesting, position, sections
from kpe_spark.features.rarity import rarity
from kpe_spark.features.syntax import spelling, syntax
from kpe_spark.tables.lookup import Lookup
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.batch import analyse


def columns(context: Context, known: KeyphraseCounts) -> Columns:
    for group in (frequency, position, sections, nesting, syntax, spelling, rarity):
        yield from group(context)
    yield from familiarity(context, known)


def feature_matrix(context: Context, known: KeyphraseCounts, names: Sequence[str]) -> Array:
    """A row of float32 for each of `names`, with a column for each candidate."""
    matrix = np.empty((len(names), len(context.candidates)), np.float32)
    row_of = {name: row for row, name in enumerate(names)}
    for name, column in columns(context, known):
        if name in row_of:
            matrix[row_of[name]] = column
    return matrix


@cache
def feature_names() -> tuple[str, ...]:
    batch, nothing = analyse([], []), np.empty(0, np.uint64)
    context = Context(batch, find_candidates(batch), Statistics())
    return tuple(name for name, _ in columns(context, KeyphraseCounts(Lookup.of(nothing, nothing))))
