"""This module holds the commands that turn an input into one output."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.cli import method_flags, options, summaries
from kpe_spark.cli.flag_groups import Extraction, Job, Reading
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.languages import default_language
from kpe_spark.methods.loading import MethodChoice, to_train
from kpe_spark.store.output import Output
from kpe_spark.tables.ngram_table import MIN_COUNT, Counting
from kpe_spark.tables.statistics import Statistics
from kpe_spark.tables.wikipedia import Pruning


def extract(
    paths: options.Paths,
    output: options.OutputFolder,
    *,
    extraction: Extraction,
    file_format: options.Format = options.FileFormat.parquet,
    keep_text: options.KeepText = False,
    keep_columns: options.KeepColumns = None,
    reading: Reading,
    overwrite: options.Overwrite = False,
    job: Job,
) -> None:
    """Find the keyphrases of each document."""
    destination = Output.checked(output, overwrite, [*paths, *extraction.paths])
    columns = options.with_kept(reading.columns, keep_columns, keep_text)
    inputs = job.limited(reading.documents(paths, destination.target, columns))
    pipeline = extraction.pipeline("extract", reading.encoding)
    from kpe_spark.spark.extract import run_extract

    with job.spark("extract", inputs) as spark:
        manifest = run_extract(spark, inputs, destination, pipeline, file_format.value, job.partitions, keep_text)
    summaries.print_extraction(destination.target, manifest)


def build_idf(
    paths: options.Paths,
    output: options.OutputFolder,
    *,
    min_count: options.MinCount = MIN_COUNT,
    max_words: options.MaxWords = MAX_WORDS,
    input_kind: Annotated[
        options.InputKind, Option(help="Documents, or n-gram count files in the Web 1T or Google Books layout.")
    ] = options.InputKind.auto,
    reading: Reading,
    overwrite: options.Overwrite = False,
    job: Job,
) -> None:
    """Count the document and term frequencies of a collection's n-grams, or take them from count files."""
    destination = Output.checked(output, overwrite, paths)
    inputs = Inputs.of_counts(paths, destination.target, reading.encoding)
    if input_kind == "documents" or (input_kind == "auto" and not inputs.are_counts()):
        inputs = reading.documents(paths, destination.target)
    counting = Counting(default_language(), min_count, max_words)
    from kpe_spark.spark.statistics import run_build_table

    with job.spark("build-idf", inputs) as spark:
        manifest = run_build_table(spark, job.limited(inputs), destination, counting, job.partitions)
    summaries.print_table(destination.target, manifest)


def build_titles(
    paths: options.Paths,
    output: options.OutputFolder,
    *,
    min_count: options.MinCount = MIN_COUNT,
    max_words: options.MaxWords = MAX_WORDS,
    title_column: options.TitleColumn = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    job: Job,
) -> None:
    """Count the n-grams of titles: a column of records, or each line of a .txt file."""
    destination = Output.checked(output, overwrite, paths)
    inputs = Inputs.find(paths, Columns(title=title_column, content="titles"), destination.target, encoding)
    counting = Counting(default_language(), min_count, max_words)
    from kpe_spark.spark.statistics import run_build_table

    with job.spark("build-titles", inputs) as spark:
        manifest = run_build_table(spark, job.limited(inputs), destination, counting, job.partitions)
    summaries.print_table(destination.target, manifest)


def build_wikipedia(
    paths: Annotated[
        list[str], Argument(metavar="INPUT...", help="MediaWiki dumps, WikiExtractor's files, or any documents.")
    ],
    output: options.OutputFolder,
    *,
    min_count: Annotated[
        int, Option(min=1, metavar="N", help="Leave out terms, and adjacent pairs, that fewer articles hold.")
    ] = Pruning.min_count,
    max_concepts: Annotated[
        int, Option(min=0, max=2**31 - 1, metavar="N", help="Sample longer concept vectors down to this; 0 keeps all.")
    ] = Pruning.max_concepts,
    frequent_rate: Annotated[
        float, Option(min=1e-6, metavar="RATE", help="A word is frequent above this many in a million terms.")
    ] = Pruning.frequent_rate,
    reading: Reading,
    overwrite: options.Overwrite = False,
    job: Job,
) -> None:
    """Build concept vectors, PMI and NGD tables and the frequent-word list, for the method exemplar."""
    destination = Output.checked(output, overwrite, paths)
    inputs = Inputs.of_articles(paths, reading.columns, destination.target, reading.encoding)
    pruning = Pruning(min_count, max_concepts, frequent_rate)
    from kpe_spark.spark.wikipedia import run_build_wikipedia

    with job.spark("build-wikipedia", inputs) as spark:
        manifest = run_build_wikipedia(
            spark, job.limited(inputs), destination, default_language(), pruning, job.partitions
        )
    summaries.print_wikipedia(destination.target, manifest)


def train(
    paths: options.Paths,
    output: options.OutputFolder,
    *,
    method: method_flags.TrainableMethod = None,
    style: method_flags.Style = None,
    model: Annotated[
        str | None, Option(metavar="DIR", help="A ranker from train, to start from.", show_default="the style's")
    ] = None,
    from_scratch: Annotated[bool, Option("--from-scratch", help="Start from no model.")] = False,
    tables: options.Tables = None,
    reading: Reading,
    labels_column: options.LabelsColumn = None,
    overwrite: options.Overwrite = False,
    job: Job,
    method_settings: method_flags.TrainingSettings,
) -> None:
    """Train a model on documents that have a keyphrases column."""
    choice = MethodChoice(method=method, style=style, model=model, method_settings=asdict(method_settings))
    trained = to_train(choice, default_language(), from_scratch)
    destination = Output.checked(output, overwrite, [*paths, *(tables or []), *([model] if model else [])])
    inputs = job.limited(reading.labelled(paths, destination.target, labels_column))
    statistics = Statistics.load(tables or [], trained.language).read_by(
        trained.entry.name, trained.learner.table_kinds
    )
    from kpe_spark.spark.train import run_train

    with job.spark("train", inputs) as spark:
        manifest = run_train(spark, inputs, destination, statistics, trained, job.partitions)
    summaries.print_model(destination.target, manifest)
