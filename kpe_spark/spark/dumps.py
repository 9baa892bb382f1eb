"""This module reads MediaWiki dumps into a DataFrame. Spark splits a bz2 file between pages, so tasks share one."""

from collections.abc import Iterator, Sequence
from urllib.parse import unquote

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from kpe_spark.errors import InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.files import InputFile
from kpe_spark.formats.records import DOCUMENT_SCHEMA, to_document
from kpe_spark.formats.wikipedia import END_OF_DUMP, END_OF_PAGE, parse_page
from kpe_spark.spark.frames import literal_uri, map_batches, stored
from kpe_spark.spark.session import cause_of
from kpe_spark.spark.sources import as_batch
from kpe_spark.store.locations import Location
from kpe_spark.text.documents import Document


def read_dump(spark: SparkSession, file: InputFile) -> DataFrame:
    """Returns rows of DOCUMENT_SCHEMA: one for each page, and one with the reason END_OF_DUMP if the dump is whole."""
    path = str(file.location)

    def to_page(xml: bytes) -> Document:
        if xml.rstrip().endswith(END_OF_DUMP.encode()) and b"<page>" not in xml:
            return Document(path, reason=END_OF_DUMP)
        page = parse_page(xml)
        title = xml.partition(b"<title>")[2].partition(b"</title>")[0][:255].decode(errors="replace")
        return to_document(f"{path}, page {title}", page, Columns())

    def parse(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        yield as_batch([to_page(xml) for xml in batch["xml"].to_pylist()])

    pages = spark.read.options(ignoreCorruptFiles=False).text(literal_uri(file.location), lineSep=END_OF_PAGE)
    return map_batches(pages.select(F.col("value").cast("binary").alias("xml")), parse, DOCUMENT_SCHEMA)


def stored_whole(rows: DataFrame, dumps: Sequence[InputFile], scratch: Location) -> DataFrame:
    """Stores `rows`, and returns them less the marks of the dumps' ends, all of which must be there."""
    try:
        rows = stored(rows, scratch)
    except (Py4JError, PySparkException) as error:
        failed = unquote(str(error).partition("FAILED_READ_FILE")[2].partition("\n")[0])
        if file := next((file for file in dumps if file.location.path in failed), None):
            raise InputError(f"The dump {file.location} is truncated or damaged: {cause_of(error)}") from error
        if dumps and "io.compress." in str(error):  # Spark 3.5 does not name the file
            names = " or ".join(str(file.location) for file in dumps if file.compression)
            raise InputError(f"The dump {names} is truncated or damaged: {cause_of(error)}") from error
        raise
    is_end = F.col("reason").eqNullSafe(END_OF_DUMP)
    ended = {row.source for row in rows.where(is_end).select("source").distinct().collect()} if dumps else set()
    for file in dumps:
        if str(file.location) not in ended:
            raise InputError(f"The dump {file.location} is truncated: it does not end with {END_OF_DUMP}.")
    return rows.where(~is_end)
