"""The user's own columns travel to the output as `kept_0`, `kept_1` and so on, so that no name can clash."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
from pyspark.errors import PySparkException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import ArrayType, BooleanType, DataType, DoubleType, LongType, StringType

from kpe_spark.formats.columns import named_like
from kpe_spark.formats.files import READ_ERRORS
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.readers import column_names
from kpe_spark.formats.registry import identified
from kpe_spark.spark.versions import arrow_type
from kpe_spark.text.documents import Document

# The first type that all of a column's JSON texts fit. A double holds any whole number of 15 digits.
_JSON_TYPES = {
    "string": r'^"',
    "bigint": r"^-?\d{1,18}$",
    "double": r"^-?(\d{1,15}|\d+[.e].*|NaN|Infinity)$",
    "boolean": r"^(true|false)$",
    "array<string>": r'^\[("([^"\\]++|\\.)*+"(, )?)*+\]$',
}
_SPARK_TYPES = dict(
    zip(_JSON_TYPES, (StringType(), LongType(), DoubleType(), BooleanType(), ArrayType(StringType())), strict=True)
)


@dataclass(frozen=True)
class KeptColumns:
    names: tuple[str, ...] = ()
    # None where only the values can tell. Those travel as JSON, and get their type once all have been seen.
    types: tuple[pa.DataType | None, ...] = ()

    @classmethod
    def of(cls, inputs: Inputs) -> "KeptColumns":
        names = inputs.columns.kept
        schemas = list(_schemas(inputs)) if names else []
        partitions = tuple({name for file in inputs.files for name in file.partition}) if names else ()
        return cls(names, tuple(None if named_like(partitions, it) else _agreed_type(schemas, it) for it in names))

    @property
    def fields(self) -> list[pa.Field]:
        return [pa.field(f"kept_{at}", kind or pa.string()) for at, kind in enumerate(self.types)]

    def arrays(self, documents: Sequence[Document]) -> Iterator[pa.Array]:
        for at, kind in enumerate(self.types):
            values = [document.kept[at] if document.kept else None for document in documents]
            if kind is None:
                values = [None if value is None else json.dumps(value, default=str) for value in values]
            yield pa.array(values, kind or pa.string())

    def restored(self, rows: DataFrame) -> Iterator[Column]:
        """Yields the columns under their own names, and with their types."""
        for name, kind, field in zip(self.names, self.types, self.fields, strict=True):
            yield (F.col(field.name) if kind else _from_json(rows, F.col(field.name))).alias(name)


NONE_KEPT = KeptColumns()


def _schemas(inputs: Inputs) -> Iterator[pa.Schema | None]:
    """Yields None for a file that may give a kept column whose type only its values tell."""
    if not any(format.schema for format in inputs.formats):
        return
    for file in map(identified, inputs.files):
        if file.format and file.format.schema:
            try:
                yield file.format.schema(file)
            except READ_ERRORS:
                continue  # its reader makes a reject of it
        elif file.format and not file.is_one_document:
            yield None
        elif file.format and file.format.tells_columns:
            for names in column_names(file, inputs.columns):
                if any(named_like(names, name) for name in inputs.columns.kept):
                    yield None
                    return


def _agreed_type(schemas: list[pa.Schema | None], name: str) -> pa.DataType | None:
    found = set()
    for schema in schemas:
        if schema is None:
            return None
        if (own := named_like(tuple(schema.names), name)) and (kind := schema.field(own).type) != pa.null():
            try:
                found.add(arrow_type(from_arrow_type(kind, prefer_timestamp_ntz=True)))
            except PySparkException:  # Spark has no such type
                return None
    return found.pop() if len(found) == 1 else None


def fitting_types(rows: DataFrame, text: Column) -> list[str]:
    """Returns the types that all of a column's JSON texts fit."""
    fits = rows.select(*(F.bool_and(text.rlike(pattern)) for pattern in _JSON_TYPES.values())).head(1)[0]
    return [kind for kind, fit in zip(_JSON_TYPES, fits, strict=True) if fit is not False]


def best_type(fitting: Sequence[str]) -> DataType:
    return _SPARK_TYPES[fitting[0] if fitting else "string"]


def _from_json(rows: DataFrame, text: Column) -> Column:
    return F.from_json(F.concat(F.lit("["), text, F.lit("]")), ArrayType(best_type(fitting_types(rows, text))))[0]
