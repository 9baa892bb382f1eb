"""This is the one reader of documents. It gives every record of a file, or says why it cannot."""

from collections.abc import Iterator

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.files import READ_ERRORS, Format, InputFile
from kpe_spark.formats.records import NOT_DECODED, Content, Records, Unreadable, to_document
from kpe_spark.formats.registry import known_suffixes
from kpe_spark.text.documents import Document

UNKNOWN_TYPE = f"not of a type that kpe reads: {known_suffixes()}"


def read_documents(file: InputFile, columns: Columns) -> Iterator[Document]:
    if file.format and not file.format.own_columns:  # its reader's columns have no other names
        columns = Columns(content=columns.content)
    if file.format and file.format.content:
        source, content = str(file.location), _content(file, file.format)
        if isinstance(content, Unreadable):
            yield Document(source, file.name, reason=content.reason)
        else:
            yield to_document(source, {"id": file.name, **content._asdict()}, columns)
        return
    for source, record in read_records(file, columns):
        yield to_document(source, record, columns)


def read_records(file: InputFile, columns: Columns) -> Records:
    """Yields the records of a file of many documents. Columns that `columns` does not need may be null."""
    source, path = None, str(file.location)
    if not file.format or not file.format.records:
        yield path, Unreadable("the file is one document, and no table" if file.is_one_document else UNKNOWN_TYPE)
    elif advice := file.format.lacks():
        yield path, Unreadable(advice)
    else:
        try:
            for source, record in file.format.records(file, columns):
                yield source, record
        except (*READ_ERRORS, ImportError) as error:
            what = "the rest of the file" if source else "the file"
            yield f"after {source}" if source else path, _failure(what, error)


def _content(file: InputFile, format: Format) -> Content | Unreadable:
    assert format.content
    try:
        return Unreadable(advice) if (advice := format.lacks()) else format.content(file)
    except (*READ_ERRORS, ImportError) as error:
        return _failure("the file", error)


def _failure(what: str, error: Exception) -> Unreadable:
    return Unreadable(f"{what} cannot be read: {NOT_DECODED if isinstance(error, UnicodeError) else error}")
