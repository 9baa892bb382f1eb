"""All of the ranker's features. A stored model names those it uses, so a name keeps its meaning for good."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.candidates.phrases import find_candidates
from kpe_spark.features.context import Columns, Context
from kpe_spark.features.familiarity import KeyphraseCounts, familiarity
from kpe_spark.features.frequency import frequency, nesting, position, sections
from kpe_spark.features.genre import genre
from kpe_spark.features.rarity import rarity
from kpe_spark.features.second_pass.meaning import meaning
from kpe_spark.features.second_pass.rivals import rivals, standing
from kpe_spark.features.second_pass.setting import abbreviation, placing
from kpe_spark.features.second_pass.shortlist import Shortlist
from kpe_spark.features.syntax import spelling, syntax
from kpe_spark.lookup import Lookup
from kpe_spark.tables.statistics import Statistics
from kpe_spark.tables.word_vectors import WordVectors, bundled_vectors
from kpe_spark.text.batch import analyse


def first_columns(context: Context, known: KeyphraseCounts) -> Columns:
    for group in (frequency, position, sections, nesting, syntax, spelling, rarity, genre):
        yield from group(context)
    yield from familiarity(context, known)


def second_columns(shortlist: Shortlist, vectors: WordVectors) -> Columns:
    """The second pass reads these, those of the first, and those of its model's records."""
    yield from standing(shortlist)
    yield from rivals(shortlist)
    yield from placing(shortlist.context)
    yield from abbreviation(shortlist.context)
    yield from meaning(shortlist, vectors)


def feature_matrix(columns: Iterable[tuple[str, Array]], names: Sequence[str], candidates: int) -> Array:
    """A row of float32 for each of `names`, with a column for each candidate."""
    matrix = np.empty((len(names), candidates), np.float32)
    row_of = {name: row for row, name in enumerate(names)}
    for name, column in columns:
        if name in row_of:
            matrix[row_of[name]] = column
    return matrix


def names_of(columns: Columns) -> tuple[str, ...]:
    return tuple(name for name, _ in columns)


def no_documents() -> Shortlist:
    """Features of these have names and no values."""
    batch = analyse([], [])
    return Shortlist.of(Context(batch, find_candidates(batch), Statistics()), np.empty(0), 1)


@cache
def feature_names() -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Of `first_columns` and of `second_columns`."""
    nothing = no_documents()
    first = first_columns(nothing.context, KeyphraseCounts(Lookup.empty()))
    return names_of(first), names_of(second_columns(nothing, bundled_vectors()))
