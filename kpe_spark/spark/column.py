"""This module makes keyphrases a column of the caller's DataFrame. Only the title and text go to Python."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from kpe_spark.errors import InputError
from kpe_spark.pipeline import Pipeline
from kpe_spark.results import RESULT_SCHEMA
from kpe_spark.spark.extract import outcomes
from kpe_spark.spark.shipping import ship

_FOUND = pa.schema([RESULT_SCHEMA.field("keyphrases"), RESULT_SCHEMA.field("warnings")])


def keyphrase_column(spark: SparkSession, title: Column, text: Column, pipeline: Pipeline, strict: bool) -> Column:
    """Returns a struct of `keyphrases` and `warnings`.

    A document that fails has null and the cause, unless `strict`.
    """
    shipped = ship(spark.sparkContext, pipeline)

    def extract(titles: pd.Series, texts: pd.Series) -> pd.DataFrame:
        rows = list(_found(shipped.get(), titles, texts, strict))
        return pd.DataFrame(rows, columns=_FOUND.names, dtype=object)

    # Not so, but otherwise Spark copies the call into the filter that it puts before `explode`, and extracts twice.
    function = F.pandas_udf(extract, from_arrow_schema(_FOUND)).asNondeterministic()  # type: ignore[call-overload]
    # As bytes, since text that is not UTF-8 would fail the task before we saw it.
    return function(title.cast("binary"), text.cast("binary"))


def _found(pipeline: Pipeline, titles: pd.Series, texts: pd.Series, strict: bool) -> Iterator[tuple[object, object]]:
    title, text = (pa.array(column.tolist(), pa.large_binary()).view(pa.large_string()) for column in (titles, texts))
    unknown = pa.nulls(len(text), pa.string())
    documents = pa.record_batch({"id": unknown, "source": unknown, "reason": unknown, "title": title, "text": text})
    for rows in outcomes(pipeline, documents):
        for row in rows.select([*_FOUND.names, "reason"]).to_pylist():
            if row["reason"] and strict:
                raise InputError(f"For one document, {row['reason']} Set warningsCol to keep such rows and go on.")
            yield row["keyphrases"], [row["reason"]] if row["reason"] else row["warnings"]
