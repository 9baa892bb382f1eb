"""This module cuts each document that a report shows to a bounded size."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from kpe_spark.formats.inputs import Inputs
from kpe_spark.progress import counting
from kpe_spark.report.gold import Gold, Marks
from kpe_spark.report.source import Source
from kpe_spark.results import Span, highlighted
from kpe_spark.text.keys import as_shown
from kpe_spark.text.language import Language

DOCUMENTS_SHOWN, CHARACTERS_SHOWN, PHRASES_SHOWN = 200, 6000, 30
_LONGEST_TITLE, _MOST_PIECES = 500, 600

NO_TEXT = "Its text was not found among the documents given."
CHANGED = "This is not the text that the phrases came from, so none is highlighted."

Row = dict[str, Any]
Pieces = list[tuple[str, bool]]  # each with whether it is highlighted


class Shown(NamedTuple):
    id: str
    keyphrases: list[Row]
    more_keyphrases: int
    warnings: list[str]
    marks: Marks | None
    title: Pieces
    text: Pieces
    note: str | None


def shown_documents(rows: list[Row], source: Source, documents: Inputs | None, gold: Gold | None) -> list[Shown]:
    by_id = {row["id"]: row for row in rows}
    texts: dict[str, tuple[Pieces, Pieces, str | None]] = {}
    if documents or source.has_text:
        texts = dict.fromkeys(by_id, ([], [], NO_TEXT))
        for id, title, text in _given(documents, by_id) if documents and not source.has_text else _kept(source, by_id):
            fields = {"title": title or "", "text": text or ""}
            texts[id] = _with_highlights(fields, by_id[id]["keyphrases"], source.language)
    shown = []
    for id, row in by_id.items():
        found = row["keyphrases"]
        marks = gold.marks(id, [each["phrase"] for each in found]) if gold and id in gold.labels else None
        more = max(len(found) - PHRASES_SHOWN, 0)
        shown.append(Shown(id, found[:PHRASES_SHOWN], more, row["warnings"], marks, *texts.get(id, ([], [], None))))
    return shown


def _given(documents: Inputs, ids: Collection[str]) -> Iterator[tuple[str, str | None, str | None]]:
    wanted = set(ids)
    for document in counting(documents.documents_with(wanted), "finding the sample's text"):
        if not document.reason:
            yield str(document.id), document.title, document.text
            wanted.remove(str(document.id))
            if not wanted:
                return


def _kept(source: Source, ids: Collection[str]) -> Iterator[tuple[str, str | None, str | None]]:
    wanted = pa.array(ids, pa.string())
    for rows in source.rows(["id", "title", "text"], "finding the sample's text"):
        yield from (
            (row["id"], row["title"], row["text"]) for row in rows.filter(pc.is_in(rows["id"], wanted)).to_pylist()
        )


def _with_highlights(
    fields: dict[str, str], keyphrases: list[Row], language: Language
) -> tuple[Pieces, Pieces, str | None]:
    fits = all(_fits(found, fields, language) for found in keyphrases)
    spans = [Span(**span) for found in keyphrases[:PHRASES_SHOWN] for span in found["spans"] if fits]
    title, text = (
        list(highlighted(fields[field][:most], field, spans))[:_MOST_PIECES]
        for field, most in (("title", _LONGEST_TITLE), ("text", CHARACTERS_SHOWN))
    )
    length, whole = sum(len(piece) for piece, _ in text), len(fields["text"])
    cut = f"The first {length:,} of {whole:,} characters." if length < whole else None
    return title, text, cut if fits else CHANGED


def _fits(keyphrase: Row, fields: dict[str, str], language: Language) -> bool:
    spans = [Span(**span) for span in keyphrase["spans"]]
    written = [fields[field][start:end] for field, start, end in spans]
    if any(len(piece.strip()) != span.end - span.start for piece, span in zip(written, spans, strict=True)):
        return False
    # A term's label need not be how the text writes it.
    return bool(keyphrase.get("term_id")) or keyphrase["phrase"] in (as_shown(each, language) for each in written)
