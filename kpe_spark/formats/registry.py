"""This registry lists the formats of documents. The commands and jobs know of no other."""

from dataclasses import replace

from kpe_spark.formats import delimited, json_records, parquet, pdf, plain_text, web_pages, xml_papers
from kpe_spark.formats.files import Format, InputFile

FORMATS: list[Format] = [
    parquet.PARQUET,
    json_records.JSON_LINES,
    json_records.JSON,
    delimited.CSV,
    plain_text.TEXT,
    web_pages.HTML,
    xml_papers.XML,
    pdf.PDF,
]


def known_suffixes() -> str:
    return ", ".join(suffix for format in FORMATS for suffix in format.suffixes)


def with_format(file: InputFile) -> InputFile:
    """Returns the file with the format that its name tells, if there is one."""
    suffix = file.suffix
    found = next((format for format in FORMATS if suffix in format.suffixes), None)
    return file if not found or (found.compresses_itself and file.compression) else replace(file, format=found)
