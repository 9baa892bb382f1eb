"""What every reader gives: documents, and rejects with their reasons."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from kpe_spark.formats.count_files import NOT_A_COUNT, is_count
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH

NULL_ID = "the id is null or empty"
NULL_TEXT = "the text is null"
NOT_UTF8 = "not valid UTF-8"
TOO_LONG = f"longer than the limit of {MAX_DOCUMENT_LENGTH:,} characters"
LABELS_COLUMN = "keyphrases"


@dataclass(frozen=True)
class Columns:
    """What to take from each record."""

    id: str = "id"
    title: str | None = None  # by default `title`, where there is one
    text: str = "text"
    content: Literal["documents", "labelled", "titles", "counts"] = "documents"

    @property
    def by_line(self) -> bool:
        """Whether a plain text file holds a record on each line."""
        return self.content in ("titles", "counts")

    @property
    def title_or_default(self) -> str:
        return self.title or "title"


class Document(NamedTuple):
    source: str  # the file, and the place in it
    id: str | None = None
    title: str | None = None
    text: str | None = None
    keyphrases: list[list[str]] | None = None  # the accepted forms of each
    stemmed: bool = False
    reason: str | None = None  # why it is rejected

    @property
    def length(self) -> int:
        return len(self.title or "") + len(self.text or "")


class Unreadable(NamedTuple):
    """In place of a record."""

    reason: str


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


def find_column(names: Iterable[str], wanted: str) -> str | None:
    """The name itself, or else the name in another letter case."""
    return wanted if wanted in names else next((name for name in names if name.lower() == wanted.lower()), None)


def to_document(source: str, record: Mapping[str, Any] | Unreadable, columns: Columns) -> Document:
    if isinstance(record, Unreadable):
        return Document(source, reason=record.reason)
    document = Document(source)
    try:
        if columns.content == "titles":
            title = _string(_required(record, columns.title_or_default, "--title-column"), "title")
            document = document._replace(title=title, text=None if title is None else "")
        elif columns.content == "counts":  # the line itself travels as the title
            line = _string(_optional(record, columns.title_or_default), "line")
            if not line or not is_count(line):
                raise _Reject(NOT_A_COUNT)
            return Document(source, title=line)
        else:
            document = document._replace(id=_id(_required(record, columns.id, "--id-column")))
            text = _string(_required(record, columns.text, "--text-column"), "text")
            title = _string(_optional(record, columns.title_or_default), "title")
            document = document._replace(title=title, text=text)
        if document.text is None and not document.title:
            raise _Reject(NULL_TEXT)
        if document.length > MAX_DOCUMENT_LENGTH:
            raise _Reject(TOO_LONG)
        if columns.content == "labelled":
            labels = _labels(_required(record, LABELS_COLUMN))
            document = document._replace(keyphrases=labels, stemmed=_optional(record, "stemmed") is True)
    except _Reject as reject:
        return Document(source, document.id, reason=str(reject))
    return document


def _optional(record: Mapping[str, Any], wanted: str) -> Any:
    name = find_column(record, wanted)
    return None if name is None else record[name]


def _required(record: Mapping[str, Any], wanted: str, flag: str | None = None) -> Any:
    name = find_column(record, wanted)
    if name is None:
        advice = f"; name it with {flag}" if flag else ""
        raise _Reject(f"no column '{wanted}' among {list(record)[:20]}{advice}")
    return record[name]


def _string(value: Any, what: str) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise _Reject(f"the {what} is {type(value).__name__}, not a string")
    try:
        value.encode()
    except UnicodeEncodeError:  # JSON can spell half of a surrogate pair
        raise _Reject(NOT_UTF8) from None
    return value


def _id(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():  # as pandas saves a column of integers with a gap
        value = int(value)
    if not (text := _string(str(value) if type(value) in (int, float) else value, "id")):
        raise _Reject(NULL_ID)
    return text


def _labels(value: Any) -> list[list[str]]:
    if not isinstance(value, list):
        raise _Reject(f"'{LABELS_COLUMN}' is not a list")
    phrases = (phrase if isinstance(phrase, list) else [phrase] for phrase in value)
    labels = ([text for form in forms if (text := _string(form, "keyphrase"))] for forms in phrases)
    return [forms for forms in labels if forms]
