"""This registry lists the formats of documents. The commands and jobs know of no other."""

from contextlib import suppress
from dataclasses import replace

from kpe_spark.formats import (
    delimited,
    json_records,
    markdown,
    parquet,
    pdf,
    plain_text,
    web_pages,
    word_documents,
    workbooks,
    xml_papers,
)
from kpe_spark.formats.exports import bibtex, tagged, xml_sets
from kpe_spark.formats.files import READ_ERRORS, Format, InputFile

FORMATS: list[Format] = [
    parquet.PARQUET,
    json_records.JSON_LINES,
    json_records.JSON,
    delimited.CSV,
    workbooks.XLSX,
    tagged.RIS,
    tagged.WEB_OF_SCIENCE,
    tagged.MEDLINE,
    tagged.ENDNOTE,
    tagged.OTHER_TAGGED,
    bibtex.BIBTEX,
    xml_sets.PUBMED,
    xml_sets.PAPER_SET,
    plain_text.TEXT,
    markdown.MARKDOWN,
    web_pages.HTML,
    xml_papers.XML,
    pdf.PDF,
    word_documents.DOCX,
]


def known_suffixes() -> str:
    return ", ".join(suffix for format in FORMATS for suffix in format.suffixes)


def with_format(file: InputFile) -> InputFile:
    """Returns the file with the format that its name tells, if there is one."""
    suffix = file.suffix
    found = next((format for format in FORMATS if suffix in format.suffixes), None)
    return file if not found or (found.compresses_itself and file.compression) else replace(file, format=found)


def identified(file: InputFile) -> InputFile:
    """Returns the file with the format that its first lines tell, where its name leaves that open.

    This opens the file, so the driver calls it on as few as it can.
    """
    if (not file.format or file.format.vague) and not file.fault:
        with suppress(*READ_ERRORS):  # its reader makes a reject of it
            head = file.head()
            found = next((format for format in FORMATS if format.recognises and format.recognises(head)), None)
            return replace(file, format=found) if found else file
    return file
