"""This module turns the records of any reader into documents, or into rejects with their reasons."""

import ast
import hashlib
import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias
from uuid import UUID

import pyarrow as pa

from kpe_spark.formats.columns import ColumnError, Columns, named_like
from kpe_spark.formats.count_files import NOT_A_COUNT, is_count
from kpe_spark.formats.dialects import NO_ABSTRACT, display_name, plain_name, shared_value, uninverted, year_in
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH
from kpe_spark.text.documents import Document

NULL_TEXT = "the text is null"
NOT_UTF8 = "not valid UTF-8"
NOT_DECODED = f"{NOT_UTF8}, or not in the encoding given; name the file's own with --encoding, such as cp1252 or utf-16"
TOO_LONG = f"longer than the limit of {MAX_DOCUMENT_LENGTH:,} characters"
BETWEEN_LABELS = re.compile(r"[|;\r\n]")
COMMA = re.compile(r",(?!(?<=\d,)\d)")  # not that of 50,000 or 1,3-butadiene
_LABEL_MARKS = (re.compile("[;|]"), COMMA)
_DERIVED_ID_LENGTH = 16
_INVERTED = "abstractinvertedindex"


class Content(NamedTuple):
    """This is the content of a file that is one document."""

    title: str | None
    text: str
    columns: Mapping[str, Any] = {}  # what else the file tells, for --keep-columns


class Unreadable(NamedTuple):
    """This stands in place of a record that cannot be read."""

    reason: str
    cells: Mapping[str, Any] | None = None  # those that could be read, which may hold its id


Records: TypeAlias = Iterator[tuple[str, dict[str, Any] | Unreadable]]  # each with its source

DOCUMENT_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("source", "id", "title", "text")),
        ("keyphrases", pa.list_(pa.list_(pa.string()))),
        ("stemmed", pa.bool_()),
        ("reason", pa.string()),
    ]
)


class _Reject(Exception):
    pass


def to_document(source: str, record: Mapping[str, Any] | Unreadable, columns: Columns) -> Document:
    if isinstance(record, Unreadable):
        with suppress(_Reject, ColumnError):
            return Document(source, _own_id(record.cells or {}, columns), reason=record.reason)
        return Document(source, reason=record.reason)
    if columns.content == "counts":  # the line itself travels as the title
        line = record.get("title")
        return Document(source, title=line) if is_count(str(line)) else Document(source, reason=NOT_A_COUNT)
    id = None
    try:
        id = _own_id(record, columns)
        names = columns.among(tuple(record))
        title = _string(_written(record[names.title]), "title") if names.title else None
        text = _text(record[names.text], names.text) if names.text else None if title is None else ""
        document = Document(source, id, title, "" if text == NO_ABSTRACT else text)
        if text is None and not title:
            raise _Reject(NULL_TEXT)
        if document.length > MAX_DOCUMENT_LENGTH:
            raise _Reject(TOO_LONG)
        if columns.kept:
            document = document._replace(kept=tuple(_cell(record, name) for name in columns.kept))
        if names.labels:
            stemmed = str(_cell(record, "stemmed")).lower() == "true"
            document = document._replace(keyphrases=_labels(record[names.labels]), stemmed=stemmed)
        elif columns.content == "labelled":  # an export that was made without keywords
            document = document._replace(keyphrases=[])
    except (_Reject, ColumnError) as reject:
        return Document(source, id, reason=str(reject))
    if id or columns.by_line:
        return document
    if names.id and not title and not document.text:
        return Document(source, reason="the record has no id, title or text")
    if not document.text and (names.id or not names.text):  # many records are called "Editorial"
        text = ascii([_cell_as_given(record, name) for name in ("journal", "authors")]) + str(_year(record))
    return document._replace(id=derived_id(title, text))


def derived_id(title: str | None, text: str | None) -> str:
    """Derives an id from the content, so that it survives a change of file name, format or order."""
    return hashlib.sha256(f"{title or ''}\n{text or ''}".encode()).hexdigest()[:_DERIVED_ID_LENGTH]


def is_unicode(text: str) -> bool:
    """Tells whether text has no half of a surrogate pair, which JSON can spell and an undecoded byte leaves."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _string(value: Any, what: str) -> str | None:
    if value is not None and not isinstance(value, str):
        raise _Reject(f"the {what} is {type(value).__name__}, not a string")
    if value and not is_unicode(value):
        raise _Reject(NOT_DECODED)
    return value


def _written(value: Any) -> Any:
    """Returns a number or the like as text. pandas marks a gap with NaN, and makes floats of the integers around it."""
    if isinstance(value, float | Decimal) and not math.isfinite(value):
        return None
    if isinstance(value, float | Decimal) and value == int(value):
        return str(int(value))
    return str(value) if isinstance(value, float | Decimal | UUID | date) or type(value) is int else value


def _text(value: Any, column: str) -> str | None:
    if value is None or isinstance(value, str):
        if not value or value[0] != "{" or plain_name(column) != _INVERTED:
            return _string(value, "text")
        with suppress(ValueError, RecursionError):  # a table holds the index as JSON
            value = json.loads(value)
    if plain_name(column) == _INVERTED and (value := uninverted(value)) is None:
        raise _Reject("the inverted abstract does not list the places of words")
    return None if isinstance(value, float) and math.isnan(value) else _string(value, "text")


def _cell_as_given(record: Mapping[str, Any], name: str) -> Any:
    own = named_like(tuple(record), name)
    return shared_value(record, name) if own is None else record[own]


def _year(record: Mapping[str, Any]) -> int | None:
    return year_in(_cell_as_given(record, "year"))


def _cell(record: Mapping[str, Any], name: str) -> Any:
    value = _cell_as_given(record, name)
    return _string(value, name) if isinstance(value, str) else value


def _own_id(record: Mapping[str, Any], columns: Columns) -> str | None:
    if columns.by_line or not (name := columns.id_among(tuple(record))):
        return None
    value = record[name]
    if isinstance(value, bytes) and len(value) == 16:  # a UUID, from a writer that does not mark the column as one
        value = UUID(bytes=value)
    return _string(_written(value), "id") or None


def _labels(value: Any) -> list[list[str]]:
    if isinstance(value, str) and value.startswith("["):  # a list, as pandas writes one in a cell
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = ast.literal_eval(value)
    if isinstance(value, str):
        # A line break among semicolons or commas is only a long cell's wrapping.
        marks = next((marks for marks in _LABEL_MARKS if marks.search(value)), BETWEEN_LABELS)
        value = [phrase.strip() for phrase in marks.split(value)]
    if not isinstance(value, list):
        raise _Reject("the keyphrases are neither a list nor text")
    named = (display_name(phrase) or phrase for phrase in value)
    phrases = (phrase if isinstance(phrase, list) else [phrase] for phrase in named)
    labels = ([text for form in forms if (text := _string(form, "keyphrase"))] for forms in phrases)
    return [forms for forms in labels if forms]
