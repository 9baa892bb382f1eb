"""This is the one reader of documents. It gives every record of a file, or says why it cannot."""

from collections.abc import Iterator
from typing import Any

from kpe_spark.formats.columns import Columns, named_like
from kpe_spark.formats.files import READ_ERRORS, Format, InputFile
from kpe_spark.formats.records import NOT_DECODED, Content, Records, Unreadable, to_document
from kpe_spark.formats.registry import identified, known_suffixes
from kpe_spark.text.documents import Document

UNKNOWN_TYPE = f"not of a type that kpe reads: {known_suffixes()}"


def read_documents(file: InputFile, columns: Columns) -> Iterator[Document]:
    file, fitted = identified(file), None
    if file.is_one_document:
        yield to_document(
            str(file.location), _whole(file, columns), Columns(content=columns.content, kept=columns.kept)
        )
    else:
        for source, record in _records(file, columns):
            if file.format and file.format.own_columns:
                yield to_document(source, record, columns)
            elif isinstance(record, Unreadable):
                yield to_document(source, record, columns.for_fixed(tuple(record.cells or ())))
            else:
                yield to_document(source, record, fitted := fitted or columns.for_fixed(tuple(record)))


def read_records(file: InputFile, columns: Columns) -> Records:
    """Yields the records of a file of many documents. Columns that `columns` does not need may be null."""
    return _records(identified(file), columns)


def column_names(file: InputFile, columns: Columns) -> Iterator[tuple[str, ...]]:
    """Yields the names in each record that can be read, be it the whole file."""
    file = identified(file)
    records = [_whole(file, columns)] if file.is_one_document else (record for _, record in _records(file, columns))
    return (tuple(record) for record in records if isinstance(record, dict))


def _records(file: InputFile, columns: Columns) -> Records:
    source, path = None, str(file.location)
    if file.fault:
        yield path, Unreadable(file.fault)
    elif not file.format or not file.format.records:
        yield path, Unreadable("the file is one document, and no table" if file.is_one_document else UNKNOWN_TYPE)
    elif advice := file.format.lacks():
        yield path, Unreadable(advice)
    else:
        partition = _partition(file, columns)
        try:
            for source, record in file.format.records(file, columns):
                yield source, _with(partition, record) if partition and isinstance(record, dict) else record
        except Exception as error:
            what = "the rest of the file" if source else "the file"
            yield f"after {source}" if source else path, _failure(what, error)


def _whole(file: InputFile, columns: Columns) -> dict[str, Any] | Unreadable:
    assert file.format
    if isinstance(content := Unreadable(file.fault) if file.fault else _content(file, file.format), Unreadable):
        return Unreadable(content.reason, {"id": file.name})
    told = _with(_partition(file, columns), dict(content.columns))
    kept = {name: told[own] for name in columns.kept if (own := named_like(tuple(told), name))}
    return kept | {"id": file.name, "title": content.title, "text": content.text}


def _partition(file: InputFile, columns: Columns) -> dict[str, Any]:
    """A folder's name is a column only when it is asked for, so that one called id=7 changes no id."""
    return {name: value for name, value in file.partition.items() if file.part or columns.names_itself(name)}


def _with(partition: dict[str, Any], record: dict[str, Any]) -> dict[str, Any]:
    own = tuple(name for name, value in record.items() if value is not None)
    return record | {name: value for name, value in partition.items() if not named_like(own, name)}


def _content(file: InputFile, format: Format) -> Content | Unreadable:
    assert format.content
    try:
        return Unreadable(advice) if (advice := format.lacks()) else format.content(file)
    except Exception as error:
        return _failure("the file", error)


def _failure(what: str, error: Exception) -> Unreadable:
    """A library may raise anything on a file that it does not expect, and that must cost only the file."""
    cause = error if isinstance(error, (*READ_ERRORS, ImportError)) else repr(error)
    return Unreadable(f"{what} cannot be read: {NOT_DECODED if isinstance(error, UnicodeError) else cause}")
