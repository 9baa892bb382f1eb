"""This module lists the ranker's features. A stored model names those it uses, so a name keeps its meaning for good."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

import numpy as np

from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.ranker.features.familiarity import KeyphraseCounts
from kpe_spark.methods.ranker.features.frequency import FREQUENCY, NESTING, SECTIONS, frequency, nesting, sections
from kpe_spark.methods.ranker.features.genre import GENRE, genre
from kpe_spark.methods.ranker.features.groups import Fill, Names, of_columns
from kpe_spark.methods.ranker.features.second_pass.meaning import COMPONENTS, NEARNESS, components, nearness
from kpe_spark.methods.ranker.features.second_pass.record import Record, entries, record_names
from kpe_spark.methods.ranker.features.second_pass.rivals import RIVALS, STANDING, rivals, standing
from kpe_spark.methods.ranker.features.second_pass.setting import ABBREVIATION, PLACING, abbreviation, placing
from kpe_spark.methods.ranker.features.second_pass.shortlist import Shortlist
from kpe_spark.methods.ranker.features.syntax import SYNTAX, syntax
from kpe_spark.methods.ranker.features.words import WORDS, words

_FIRST = (SECTIONS, GENRE, SYNTAX, FREQUENCY, WORDS, NESTING)
_WHOLE_COLUMNS = (*STANDING, *RIVALS, *PLACING, *ABBREVIATION, *NEARNESS)

FIRST_FEATURES = tuple(filter(None, chain(*_FIRST)))
SECOND_FEATURES = (*FIRST_FEATURES, *COMPONENTS, *_WHOLE_COLUMNS)  # and those of a model's records


@dataclass(frozen=True)
class Features:
    """These are the features of a batch's candidates, or of its shortlist. They are computed as they are asked for."""

    count: int
    groups: tuple[tuple[Names, Fill], ...]

    @cached_property
    def names(self) -> Names:
        return tuple(chain.from_iterable(names for names, _ in self.groups))

    def columns_of(self, wanted: Sequence[str]) -> Array:
        return _columns(self.names, tuple(wanted))

    def fill(self, chosen: Array, rows: Array, at: int = 0) -> None:
        for names, fill in self.groups:
            fill(chosen, rows, at)
            at += len(names)

    def matrix(self, wanted: Sequence[str]) -> Array:
        """Returns a row of float32 for each candidate."""
        rows = np.empty((self.count, len(self.names)), np.float32)
        self.fill(np.arange(self.count), rows)
        return rows.take(self.columns_of(wanted), axis=1)


def first_features(context: Context, known: KeyphraseCounts, has_vector: Array) -> Features:
    fills = (
        sections(context),
        genre(context),
        syntax(context),
        frequency(context, known),
        words(context, known, has_vector),
        nesting(context),
    )
    return Features(len(context.candidates), tuple(zip(_FIRST, fills, strict=True)))


def second_features(first: Features, shortlist: Shortlist, vectors: Array, records: Mapping[str, Record]) -> Features:
    """`vectors` has a row for each word of the batch, and then one of zeros."""

    def of_first_pass(chosen: Array, rows: Array, at: int) -> None:
        first.fill(shortlist.chosen[chosen], rows, at)

    keys = entries(shortlist)
    columns = [*standing(shortlist), *rivals(shortlist), *placing(shortlist), *abbreviation(shortlist)]
    columns += [*nearness(shortlist, vectors), *chain(*(record.columns(keys) for record in records.values()))]
    groups = (
        (COMPONENTS, components(shortlist, vectors)),
        (first.names, of_first_pass),
        ((*_WHOLE_COLUMNS, *chain(*map(record_names, records))), of_columns(columns)),
    )
    return Features(len(shortlist), groups)


@cache
def _columns(names: Names, wanted: tuple[str, ...]) -> Array:
    return np.array([names.index(name) for name in wanted], np.uint32)
