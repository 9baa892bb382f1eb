"""A fitted `pyspark.ml` stage carries its IDF table on the driver, and saves it through Spark."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from kpe_spark.candidates.ngrams import TABLE_SCHEMA
from kpe_spark.errors import InputError
from kpe_spark.spark.frames import map_batches
from kpe_spark.spark.statistics import ngram_counts
from kpe_spark.spark.versions import is_valid_utf8
from kpe_spark.store.manifest import Manifest
from kpe_spark.tables.ngram_table import Counting, NgramTable, table_of_rows
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH

_PACKED = pa.schema([("packed", pa.binary())])


@dataclass(frozen=True)
class FittedIdf:
    manifest: Manifest
    packed: list[bytes]  # its rows, as compressed Arrow streams

    @classmethod
    def fit(cls, documents: DataFrame, counting: Counting) -> "FittedIdf":
        """Counts the table from a frame of `title` and `text`."""
        both = F.concat_ws(" ", "title", "text")
        has_text = F.col("text").isNotNull() | (both != "")
        usable = has_text & is_valid_utf8(both) & (F.length(F.concat_ws("", "title", "text")) <= MAX_DOCUMENT_LENGTH)
        [[read, written]] = documents.select(F.count("*"), F.count_if(usable)).collect()
        if not written:
            raise InputError(f"There is no text to fit on, in {read:,} rows.")
        if written < read:
            message = f"{read - written:,} of {read:,} rows were not counted: null, too long or not valid UTF-8."
            warnings.warn(message, stacklevel=2)

        # Rare single words come too, as the size of the corpus counts them.
        counted = ngram_counts(documents.where(usable), counting.language, counting.max_words)
        counted = counted.where((F.col("df") >= counting.min_count) | (F.col("n") == 1))
        counts = {"read": read, "written": written, "rejected": read - written, "ngrams": 0, "postings": 0}
        packed = []
        for rows in map(_unpack, _fetched(counted)):
            counts["postings"] += pc.sum(rows["df"].filter(pc.equal(rows["n"], 1)), min_count=0).as_py()
            frequent = rows.filter(pc.greater_equal(rows["df"], counting.min_count))
            counts["ngrams"] += len(frequent)
            packed.append(_pack(frequent))
        return cls(counting.manifest("idf", counts), packed)

    @classmethod
    def load(cls, spark: SparkSession, path: str, manifest: Manifest) -> "FittedIdf":
        return cls(manifest, list(_fetched(spark.read.schema(from_arrow_schema(TABLE_SCHEMA)).parquet(path))))

    def save(self, spark: SparkSession, path: str) -> None:
        def unpack(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
            return map(_unpack, batch["packed"].to_pylist())

        frame = spark.createDataFrame([(rows,) for rows in self.packed], from_arrow_schema(_PACKED))
        map_batches(frame, unpack, TABLE_SCHEMA).write.parquet(path)

    @cached_property
    def table(self) -> NgramTable:
        return table_of_rows(map(_unpack, self.packed), self.manifest, "the fitted stage")


def _fetched(rows: DataFrame) -> Iterator[bytes]:
    """Fetches rows a partition at a time, with no need to switch Arrow on in the caller's session."""

    def pack(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        yield pa.record_batch([[_pack(batch)]], schema=_PACKED)

    return (bytes(row.packed) for row in map_batches(rows, pack, _PACKED).toLocalIterator())


def _pack(rows: pa.RecordBatch) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, TABLE_SCHEMA, options=pa.ipc.IpcWriteOptions(compression="zstd")) as stream:
        stream.write_batch(rows.cast(TABLE_SCHEMA))
    return bytes(sink.getvalue())


def _unpack(packed: bytes) -> pa.RecordBatch:
    return pa.ipc.open_stream(packed).read_next_batch()
