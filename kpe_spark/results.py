"""This module gives keyphrases as Python objects and as Arrow rows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array, group_maxima, number_distinct, offsets_of, ranges
from kpe_spark.methods.common.selection import Selection
from kpe_spark.text.batch import Batch
from kpe_spark.text.keys import all_as_shown
from kpe_spark.text.sentences import PLAIN
from kpe_spark.text.strings import Strings
from kpe_spark.text.tags import JJ
from kpe_spark.vocabulary.matching import TermCandidates


class Span(NamedTuple):
    """A span counts code points into the raw title or text, and `end` is exclusive."""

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
    term_id: str | None = None  # with a vocabulary


def without_controls(text: str) -> str:
    """Replaces control characters with spaces, so that spans still fit."""
    return re.sub(r"[\0-\x08\x0b-\x1f\x7f-\x9f]", " ", text)


def highlighted(text: str, field: str, spans: Iterable[Span]) -> Iterator[tuple[str, bool]]:
    """Yields the text in pieces, and whether each is marked. Spans that overlap are one piece."""
    stretches: list[list[int]] = []
    for _, start, end in sorted(span for span in spans if span.field == field and span.start < len(text)):
        if stretches and start < stretches[-1][1]:
            stretches[-1][1] = max(stretches[-1][1], end)
        else:
            stretches.append([start, end])
    edges = [0, *chain.from_iterable(stretches), len(text)]
    return ((text[start:end], bool(place % 2)) for place, (start, end) in enumerate(pairwise(edges)) if start < end)


_SPAN = pa.struct([("field", pa.string()), ("start", pa.int32()), ("end", pa.int32())])
_KEYPHRASE = pa.struct(
    [
        ("phrase", pa.string()),
        ("key", pa.string()),
        ("score", pa.float64()),
        ("count", pa.int32()),
        ("spans", pa.list_(_SPAN)),
        ("term_id", pa.string()),
    ]
)
RESULT_SCHEMA = pa.schema(
    [("id", pa.string()), ("keyphrases", pa.list_(_KEYPHRASE)), ("warnings", pa.list_(pa.string()))]
)
_FIELDS = ("title", "text")


@dataclass(frozen=True)
class Results:
    """This holds the keyphrases of a batch's documents in flat arrays."""

    selection: Selection
    phrases: list[str]
    span_offsets: Array
    spans: tuple[Array, Array, Array]  # whether in the text, start and end
    term_ids: list[str] | None = None

    @classmethod
    def of(cls, context: Context, selection: Selection) -> "Results":
        batch, candidates = context.batch, context.candidates
        count = candidates.count[selection.candidate]
        offsets = offsets_of(count)
        occurrence = ranges(candidates.occurrence_offsets[selection.candidate], count)
        first = candidates.occurrence_first[occurrence]
        last = first + candidates.occurrence_length[occurrence] - 1
        written = Strings(batch.tokens.chars, batch.tokens.start[first], batch.tokens.end[last])

        title = 2 * np.repeat(candidates.document[selection.candidate], count)
        in_text = (written.start >= batch.fields.start[title + 1]).view(np.int8)
        origin = batch.fields.start[title + in_text]
        spans = in_text, written.start - origin, written.end - origin
        if isinstance(candidates, TermCandidates):
            vocabulary, term = candidates.vocabulary, candidates.term[selection.candidate]
            return cls(selection, vocabulary.labels.take(term), offsets, spans, vocabulary.ids.take(term))
        shown = all_as_shown(
            written.take(_usual_spellings(written, offsets, _votes(batch, first, last))), batch.language
        )
        return cls(selection, shown.to_list(), offsets, spans)

    def __getitem__(self, document: int) -> list[Keyphrase]:
        found = []
        for at in range(*self.selection.offsets[document : document + 2]):
            columns = (column[self.span_offsets[at] : self.span_offsets[at + 1]].tolist() for column in self.spans)
            spans = [Span(_FIELDS[in_text], start, end) for in_text, start, end in zip(*columns, strict=True)]
            named = self.phrases[at], self.selection.key[at]
            term_id = self.term_ids[at] if self.term_ids else None
            found.append(Keyphrase(*named, float(self.selection.score[at]), len(spans), spans, term_id))
        return found

    def as_arrow(self) -> pa.ListArray:
        """Returns a list of keyphrases for each document."""
        in_text, start, end = self.spans
        spans = pa.StructArray.from_arrays([pa.array(_FIELDS).take(in_text), start, end], fields=list(_SPAN))
        strings = [pa.array(column, pa.string()) for column in (self.phrases, self.selection.key.tolist())]
        count = np.diff(self.span_offsets).astype(np.int32)
        columns = [*strings, self.selection.score, count, pa.ListArray.from_arrays(self.span_offsets, spans)]
        columns.append(pa.array(self.term_ids, pa.string()) if self.term_ids else pa.nulls(len(count), pa.string()))
        return pa.ListArray.from_arrays(
            self.selection.offsets, pa.StructArray.from_arrays(columns, fields=list(_KEYPHRASE))
        )


def _votes(batch: Batch, first: Array, last: Array) -> Array:
    """Weighs each occurrence's spelling.

    Capitals are meant in running text, and hyphens where a phrase modifies nothing, unlike in "search-engine results".
    """
    modifies = np.append((batch.tag <= JJ) & ~batch.sentence_start, False).take(last + 1)
    return (1 + (batch.case[first] == PLAIN) * (2 - batch.sentence_start[first])) * np.where(modifies, 1, 4)


def _usual_spellings(written: Strings, offsets: Array, weights: Array) -> Array:
    """Returns, for each phrase, an occurrence in the spelling with most votes."""
    spellings = number_distinct(written.hashes(), offsets)
    votes = np.bincount(spellings.ids, weights)
    best = np.flatnonzero(votes == group_maxima(votes, spellings.offsets))
    return spellings.first[best[best.searchsorted(spellings.offsets[:-1])]]
