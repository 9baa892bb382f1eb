"""This module holds the groups of flags that several commands take, and what each group loads or starts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from kpe_spark.cli import method_flags, options
from kpe_spark.cli.progress import show_progress
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.pipeline import Choices, Pipeline
from kpe_spark.store.index import Snapshot
from kpe_spark.store.locations import Location

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@dataclass(frozen=True, kw_only=True)
class Extraction:
    method: method_flags.Method = None
    top_k: Annotated[
        str, Option(metavar="N|auto", help="The most phrases for a document, or the method's own cut.")
    ] = "10"
    min_score: options.MinScore = None
    style: method_flags.Style = None
    tables: options.Tables = None
    model: Annotated[str | None, Option(metavar="DIR", help="A folder from train.", show_default="bundled")] = None
    stop_words: options.StopWords = None
    stop_phrases: options.StopPhrases = None
    vocabulary: Annotated[
        str | None, Option(metavar="FILE", help="A list, CSV or SKOS file of the only terms to return.")
    ] = None
    vocabulary_encoding: Annotated[str, Option(metavar="NAME", help="Of the vocabulary, such as cp1252.")] = "utf-8"
    method_settings: method_flags.Settings

    @property
    def paths(self) -> list[str]:
        return [*(self.tables or []), *filter(None, (self.model, self.vocabulary))]

    def pipeline(self, command: str, encoding: str) -> Pipeline:
        with show_progress(command, "loading the vocabulary" if self.vocabulary else "loading tables"):
            choices = Choices(
                method=self.method,
                top_k=int(self.top_k) if self.top_k.isdecimal() else self.top_k,
                style=self.style,
                min_score=self.min_score,
                tables=self.tables or [],
                model=self.model,
                stop_words=options.listed_words(self.stop_words, encoding),
                stop_phrases=options.listed_words(self.stop_phrases, encoding),
                vocabulary=self.vocabulary,
                vocabulary_encoding=self.vocabulary_encoding,
                method_settings=asdict(self.method_settings),
            )
            return Pipeline.load(choices)


@dataclass(frozen=True)
class Reading:
    id_column: options.IdColumn = None
    title_column: options.TitleColumn = None
    text_column: options.TextColumn = None
    encoding: options.Encoding = "utf-8"

    @property
    def columns(self) -> Columns:
        return Columns(self.id_column, self.title_column, self.text_column)

    def documents(self, paths: Sequence[str], output: Location | None, columns: Columns | None = None) -> Inputs:
        return Inputs.find(paths, columns or self.columns, output, self.encoding)

    def labelled(self, paths: Sequence[str], output: Location | None, column: str | None) -> Inputs:
        return self.documents(paths, output, replace(self.columns, content="labelled", labels=column))


@dataclass(frozen=True)
class Rereading:
    """These flags describe documents that a run has read before."""

    id_column: options.IdColumn = None
    title_column: options.TitleColumn = None
    text_column: options.TextColumn = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of the documents' files.", show_default="that of the run")
    ] = None

    def as_in(self, settings: dict[str, Any]) -> Reading:
        return Reading(**{name: value for name, own in asdict(self).items() if (value := own or settings.get(name))})


@dataclass(frozen=True)
class Cluster:
    master: options.Master = None
    verbose: options.Verbose = False

    @contextmanager
    def spark(
        self, name: str, inputs: Inputs | None = None, snapshot: Snapshot | None = None
    ) -> Iterator["SparkSession"]:
        from kpe_spark.spark.session import session
        from kpe_spark.spark.steps import running_tasks

        size = sum(file.text_bytes for file in inputs.files) if inputs else 0
        size += snapshot.stored_bytes if snapshot else 0
        with (
            session(name, self.master, self.verbose, size) as spark,
            show_progress(name, tasks=lambda: running_tasks(spark)),
        ):
            yield spark


@dataclass(frozen=True)
class Job(Cluster):
    """These flags belong to a command that takes documents through Spark."""

    partitions: options.Partitions = None
    max_reject_rate: options.MaxRejectRate = 1.0

    def limited(self, inputs: Inputs) -> Inputs:
        inputs.require_a_header()
        return replace(inputs, max_reject_rate=self.max_reject_rate)
