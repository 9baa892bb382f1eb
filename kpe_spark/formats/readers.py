"""The one reader of documents. It gives every record of a file, or says why it cannot."""

from collections.abc import Callable, Iterator

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.delimited import delimited_rows
from kpe_spark.formats.files import FORMATS, READ_ERRORS, WHOLE_FILE_FORMATS, InputFile
from kpe_spark.formats.json_records import json_lines, json_records
from kpe_spark.formats.lines import MOST_BYTES, decode, numbered_lines, text_lines
from kpe_spark.formats.parquet import parquet_rows
from kpe_spark.formats.pdf import read_pdf
from kpe_spark.formats.records import NOT_DECODED, Content, Records, Unreadable, to_document
from kpe_spark.formats.web_pages import read_page
from kpe_spark.formats.wikipedia import EXTRACTED, extracted_pages
from kpe_spark.formats.xml_papers import read_paper
from kpe_spark.text.documents import Document

UNKNOWN_TYPE = f"not of a type that kpe reads: {', '.join(FORMATS)}"
MAX_PDF_BYTES = 1 << 30


def read_documents(file: InputFile, columns: Columns) -> Iterator[Document]:
    if file.format in WHOLE_FILE_FORMATS and not (file.format == "text" and columns.by_line):
        yield _whole_file(file, Columns(content=columns.content))
        return
    if file.format in (EXTRACTED, "text"):  # their columns have no other names
        columns = Columns(content=columns.content)
    for source, record in read_records(file, columns):
        yield to_document(source, record, columns)


def read_records(file: InputFile, columns: Columns, wanted: Callable[[str], bool] | None = None) -> Records:
    """Columns not `wanted`, by default those of no use to a document, may be null. Each line of text is a title."""
    source, path = None, str(file.location)
    try:
        if file.format == "parquet":
            records = parquet_rows(file, wanted or (lambda name: columns.known(name) or name.lower() == "stemmed"))
        elif file.format in ("jsonl", "json"):
            records = json_lines(file) if file.format == "jsonl" else json_records(file, columns)
        elif file.format == "table":
            records = delimited_rows(path, text_lines(file), columns)
        elif file.format == "text":
            records = ((at, {"title": line} if isinstance(line, str) else line) for at, line in numbered_lines(file))
        elif file.format == EXTRACTED:
            records = extracted_pages(numbered_lines(file))
        else:
            records = iter([(path, Unreadable(UNKNOWN_TYPE))])
        for source, record in records:
            yield source, record
    except READ_ERRORS as error:
        what = "the rest of the file" if source else "the file"
        yield f"after {source}" if source else path, _failure(what, error)


def _failure(what: str, error: Exception) -> Unreadable:
    return Unreadable(f"{what} cannot be read: {NOT_DECODED if isinstance(error, UnicodeError) else error}")


def _whole_file(file: InputFile, columns: Columns) -> Document:
    source = str(file.location)
    try:
        content = _content(file)
    except READ_ERRORS as error:
        content = _failure("the file", error)
    if isinstance(content, Unreadable):
        return Document(source, file.name, reason=content.reason)
    return to_document(source, {"id": file.name, **content._asdict()}, columns)


def _content(file: InputFile) -> Content | Unreadable:
    if file.format in ("pdf", "xml"):  # these name their own encodings
        most = MAX_PDF_BYTES if file.format == "pdf" else MOST_BYTES
        with file.open() as stream:
            if file.size > most or len(content := stream.read(most + 1)) > most:
                return Unreadable(f"larger than the limit of {most:,} bytes")
        if not content:
            return Unreadable("the file is empty")
        return read_pdf(content) if file.format == "pdf" else read_paper(content)
    with file.open_as_utf8() as stream:
        text = decode(stream.read(MOST_BYTES + 1))
    if isinstance(text, Unreadable):
        return text
    return read_page(text) if file.format == "html" else Content(None, text)
