"""This module turns the records of any reader into documents, or into rejects with their reasons."""

import ast
import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa

from kpe_spark.formats.columns import ColumnError, Columns, named_like
from kpe_spark.formats.count_files import NOT_A_COUNT, is_count
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH
from kpe_spark.text.documents import Document

NULL_ID = "the id is null or empty"
NULL_TEXT = "the text is null"
NOT_UTF8 = "not valid UTF-8"
NOT_DECODED = f"{NOT_UTF8}, or not in the encoding given; name the file's own with --encoding, such as cp1252 or utf-16"
TOO_LONG = f"longer than the limit of {MAX_DOCUMENT_LENGTH:,} characters"
BETWEEN_LABELS = re.compile(r"[|;\r\n]")
COMMA = re.compile(r",(?!(?<=\d,)\d)")  # not that of 50,000 or 1,3-butadiene
_LABEL_MARKS = (re.compile("[;|]"), COMMA)
_DERIVED_ID_LENGTH = 16


class Content(NamedTuple):
    """This is the content of a file that is one document."""

    title: str | None
    text: str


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
        title = _string(record[names.title], "title") if names.title else None
        text = _string(record[names.text], "text") if names.text else None if title is None else ""
        document = Document(source, id, title, text)
        if text is None and not title:
            raise _Reject(NULL_TEXT)
        if document.length > MAX_DOCUMENT_LENGTH:
            raise _Reject(TOO_LONG)
        if columns.kept:
            document = document._replace(kept=tuple(_cell(record, name) for name in columns.kept))
        if names.labels:
            stemmed = str(_cell(record, "stemmed")).lower() == "true"
            document = document._replace(keyphrases=_labels(record[names.labels]), stemmed=stemmed)
    except (_Reject, ColumnError) as reject:
        return Document(source, id, reason=str(reject))
    return document if id or columns.by_line else document._replace(id=derived_id(title, text))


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


def _cell(record: Mapping[str, Any], name: str) -> Any:
    own = named_like(tuple(record), name)
    value = None if own is None else record[own]
    return _string(value, name) if isinstance(value, str) else value


def _own_id(record: Mapping[str, Any], columns: Columns) -> str | None:
    if columns.by_line or not (name := columns.id_among(tuple(record))):
        return None
    value = record[name]
    if isinstance(value, float) and value.is_integer():  # as pandas saves a column of integers with a gap
        value = int(value)
    if not (text := _string(str(value) if type(value) in (int, float) else value, "id")):
        raise _Reject(NULL_ID)
    return text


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
    phrases = (phrase if isinstance(phrase, list) else [phrase] for phrase in value)
    labels = ([text for form in forms if (text := _string(form, "keyphrase"))] for forms in phrases)
    return [forms for forms in labels if forms]
