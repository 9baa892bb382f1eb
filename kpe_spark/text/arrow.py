"""This module cuts documents in Arrow into batches of Python strings for analysis."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from kpe_spark.errors import InputError
from kpe_spark.kernels.arrays import batches
from kpe_spark.text.batch import BATCH_LENGTH


def is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null())


def string_column(table: pa.Table | pa.RecordBatch, name: str, numbers: bool = False) -> pa.ChunkedArray | pa.Array:
    if name not in table.schema.names:
        raise InputError(f"There is no column '{name}' among {table.schema.names}.")
    column = table[name]
    if len(column) and not is_text(column.type) and not (numbers and pa.types.is_integer(column.type)):
        raise InputError(f"Column '{name}' holds {column.type}, not text.")
    return column.cast(pa.large_string())


def text_batches(documents: pa.Table | pa.RecordBatch) -> Iterator[tuple[slice, list[str], list[str]]]:
    """Yields runs of rows that suit one analysis, with their titles and texts. A null is an empty string."""
    texts = string_column(documents, "text").fill_null("")
    has_titles = "title" in documents.schema.names
    titles = (string_column(documents, "title") if has_titles else pa.nulls(len(texts), texts.type)).fill_null("")
    sizes = pc.add(pc.binary_length(titles), pc.binary_length(texts)).to_numpy() + 2
    for rows in batches(sizes.tolist(), BATCH_LENGTH):
        try:
            strings = titles[rows].to_pylist(), texts[rows].to_pylist()
        except UnicodeDecodeError as error:
            raise InputError(f"A title or text is not valid UTF-8: {error.reason}.") from error
        yield rows, *strings
