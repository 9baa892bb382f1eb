"""Keyphrases as Python objects and as Arrow rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from kpe_spark.arrays import Array, group_maxima, number_distinct, offsets_of, ranges
from kpe_spark.features.context import Context
from kpe_spark.methods.selection import Selection
from kpe_spark.text.batch import Batch
from kpe_spark.text.keys import all_as_shown
from kpe_spark.text.sentences import PLAIN
from kpe_spark.text.strings import Strings
from kpe_spark.text.tagger import JJ


class Span(NamedTuple):
    """Code points into the raw title or text; `end` is exclusive."""

    field: str
    start: int
    end: int


@dataclass(frozen=True)
class Keyphrase:
    phrase: str
    key: str
    score: float
    count: int
    spans: list[Span]


_SPAN = pa.struct([("field", pa.string()), ("start", pa.int32()), ("end", pa.int32())])
_KEYPHRASE = pa.struct(
    [
        ("phrase", pa.string()),
        ("key", pa.string()),
        ("score", pa.float64()),
        ("count", pa.int32()),
        ("spans", pa.list_(_SPAN)),
    ]
)
RESULT_SCHEMA = pa.schema(
    [("id", pa.string()), ("keyphrases", pa.list_(_KEYPHRASE)), ("warnings", pa.list_(pa.string()))]
)
_FIELDS = ("title", "text")


@dataclass(frozen=True)
class Results:
    """The keyphrases of a batch's documents, in flat arrays."""

    selection: Selection
    phrases: list[str]
    span_offsets: Array
    spans: tuple[Array, Array, Array]  # whether in the text, start and end

    @classmethod
    def of(cls, context: Context, selection: Selection) -> "Results":
        batch, candidates = context.batch, context.candidates
        count = candidates.count[selection.candidate]
        offsets = offsets_of(count)
        occurrence = ranges(candidates.occurrence_offsets[selection.candidate], count)
        first = candidates.occurrence_first[occurrence]
        last = first + candidates.occurrence_length[occurrence] - 1
        written = Strings(batch.tokens.chars, batch.tokens.start[first], batch.tokens.end[last])
        shown = all_as_shown(written.take(_usual_spellings(written, offsets, _votes(batch, first, last))))

        title = 2 * np.repeat(candidates.document[selection.candidate], count)
        in_text = (written.start >= batch.fields.start[title + 1]).view(np.int8)
        origin = batch.fields.start[title + in_text]
        return cls(selection, shown.to_list(), offsets, (in_text, written.start - origin, written.end - origin))

    def __getitem__(self, document: int) -> list[Keyphrase]:
        found = []
        for at in range(*self.selection.offsets[document : document + 2]):
            columns = (column[self.span_offsets[at] : self.span_offsets[at + 1]].tolist() for column in self.spans)
            spans = [Span(_FIELDS[in_text], start, end) for in_text, start, end in zip(*columns, strict=True)]
            found.append(
                Keyphrase(self.phrases[at], self.selection.key[at], float(self.selection.score[at]), len(spans), spans)
            )
        return found

    def as_arrow(self) -> pa.ListArray:
        """For each document, its keyphrases."""
        in_text, start, end = self.spans
        spans = pa.StructArray.from_arrays([pa.array(_FIELDS).take(in_text), start, end], fields=list(_SPAN))
        strings = [pa.array(column, pa.string()) for column in (self.phrases, self.selection.key.tolist())]
        count = np.diff(self.span_offsets).astype(np.int32)
        columns = [*strings, self.selection.score, count, pa.ListArray.from_arrays(self.span_offsets, spans)]
        return pa.ListArray.from_arrays(
            self.selection.offsets, pa.StructArray.from_arrays(columns, fields=list(_KEYPHRASE))
        )


def _votes(batch: Batch, first: Array, last: Array) -> Array:
    """Capitals are meant in running text, and hyphens where a phrase modifies nothing: "search-engine results"."""
    modifies = np.append((batch.tag <= JJ) & ~batch.sentence_start, False).take(last + 1)
    return (1 + (batch.case[first] == PLAIN) * (2 - batch.sentence_start[first])) * np.where(modifies, 1, 4)


def _usual_spellings(written: Strings, offsets: Array, weights: Array) -> Array:
    """For each phrase, an occurrence in the spelling with most votes."""
    spellings = number_distinct(written.hashes(), offsets)
    votes = np.bincount(spellings.ids, weights)
    best = np.flatnonzero(votes == group_maxima(votes, spellings.offsets))
    return spellings.first[best[best.searchsorted(spellings.offsets[:-1])]]
