"""The commands. Each checks all that it can before it imports and starts Spark, which takes seconds."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.cli import options, summaries
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.methods.catalogue import METHODS, TRAINABLE, to_train
from kpe_spark.output import Output
from kpe_spark.pipeline import Pipeline
from kpe_spark.tables.statistics import Statistics
from kpe_spark.tables.wikipedia import Pruning

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

app = Typer(
    help="Keyphrase extraction for large document collections, on Apache Spark.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

_MIN_COUNT = 2


@contextmanager
def _spark(name: str, master: str | None, verbose: bool) -> Iterator["SparkSession"]:
    from kpe_spark.cli.progress import show_progress
    from kpe_spark.spark.session import session

    with session(name, master, verbose) as spark, show_progress(spark.sparkContext, name):
        yield spark


@app.command()
def extract(
    paths: options.Paths,
    output: options.OutputFolder,
    method: Annotated[
        str | None, Option(metavar="NAME", help=f"One of {', '.join(METHODS)}.", show_default="the model's, or ranker")
    ] = None,
    top_k: Annotated[
        str, Option(metavar="N|auto", help="The most phrases for a document, or the method's own cut.")
    ] = "10",
    min_score: options.MinScore = None,
    style: options.Style = None,
    tables: options.Tables = None,
    model: Annotated[str | None, Option(metavar="DIR", help="A folder from train.", show_default="bundled")] = None,
    file_format: Annotated[
        options.FileFormat, Option("--format", help="How to store the rows.")
    ] = options.FileFormat.parquet,
    keep_text: Annotated[bool, Option("--keep-text", help="Add the title and text that the spans refer to.")] = False,
    keep_columns: options.KeepColumns = None,
    stop_words: options.StopWords = None,
    stop_phrases: options.StopPhrases = None,
    id_column: options.IdColumn = None,
    title_column: options.TitleColumn = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = "utf-8",
    max_reject_rate: options.MaxRejectRate = 1.0,
    overwrite: options.Overwrite = False,
    master: options.Master = None,
    partitions: options.Partitions = None,
    verbose: options.Verbose = False,
    rules: options.Rules = None,
    features: options.Features = None,
    classifier: options.Classifier = None,
    relatedness: options.Relatedness = None,
    window: options.Window = None,
    sigma: options.Sigma = None,
    clustering: options.Clustering = None,
    cluster_share: options.ClusterShare = None,
    preference: options.Preference = None,
    cluster_units: options.ClusterUnits = None,
    frequent_words: options.FrequentWords = None,
    seed: options.Seed = None,
) -> None:
    """Find the keyphrases of each document."""
    destination = Output.checked(output, overwrite, [*paths, *(tables or []), *([model] if model else [])])
    columns = options.with_kept(Columns(id_column, title_column, text_column), keep_columns, keep_text)
    inputs = Inputs.find(paths, columns, destination.target, encoding)
    pipeline = Pipeline.load(
        method,
        int(top_k) if top_k.isdecimal() else top_k,
        tables or [],
        model,
        options.listed_words(stop_words, encoding),
        options.listed_words(stop_phrases, encoding),
        style,
        min_score,
        rules=rules,
        features=features,
        classifier=classifier,
        relatedness=relatedness,
        window=window,
        sigma=sigma,
        clustering=clustering,
        cluster_share=cluster_share,
        preference=preference,
        cluster_units=cluster_units,
        frequent_words=frequent_words,
        seed=seed,
    )
    from kpe_spark.spark.extract import run_extract

    with _spark("extract", master, verbose) as spark:
        manifest = run_extract(
            spark,
            replace(inputs, max_reject_rate=max_reject_rate),
            destination,
            pipeline,
            file_format.value,
            partitions,
            keep_text,
        )
    summaries.print_extraction(destination.target, manifest)


@app.command()
def build_idf(
    paths: options.Paths,
    output: options.OutputFolder,
    min_count: options.MinCount = _MIN_COUNT,
    max_words: options.MaxWords = MAX_WORDS,
    input_kind: Annotated[
        options.InputKind, Option(help="Documents, or n-gram count files in the Web 1T or Google Books layout.")
    ] = options.InputKind.auto,
    id_column: options.IdColumn = None,
    title_column: options.TitleColumn = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = "utf-8",
    max_reject_rate: options.MaxRejectRate = 1.0,
    overwrite: options.Overwrite = False,
    master: options.Master = None,
    partitions: options.Partitions = None,
    verbose: options.Verbose = False,
) -> None:
    """Count the document and term frequencies of a collection's n-grams, or take them from count files."""
    destination = Output.checked(output, overwrite, paths)
    inputs = Inputs.of_counts(paths, destination.target, encoding)
    if input_kind == "documents" or (input_kind == "auto" and not inputs.are_counts()):
        inputs = Inputs.find(paths, Columns(id_column, title_column, text_column), destination.target, encoding)
    from kpe_spark.spark.statistics import run_build_table

    with _spark("build-idf", master, verbose) as spark:
        manifest = run_build_table(
            spark, replace(inputs, max_reject_rate=max_reject_rate), destination, min_count, max_words, partitions
        )
    summaries.print_table(destination.target, manifest)


@app.command()
def build_titles(
    paths: options.Paths,
    output: options.OutputFolder,
    min_count: options.MinCount = _MIN_COUNT,
    max_words: options.MaxWords = MAX_WORDS,
    title_column: options.TitleColumn = None,
    encoding: options.Encoding = "utf-8",
    max_reject_rate: options.MaxRejectRate = 1.0,
    overwrite: options.Overwrite = False,
    master: options.Master = None,
    partitions: options.Partitions = None,
    verbose: options.Verbose = False,
) -> None:
    """Count the n-grams of titles: a column of records, or each line of a .txt file."""
    destination = Output.checked(output, overwrite, paths)
    inputs = Inputs.find(paths, Columns(title=title_column, content="titles"), destination.target, encoding)
    from kpe_spark.spark.statistics import run_build_table

    with _spark("build-titles", master, verbose) as spark:
        manifest = run_build_table(
            spark, replace(inputs, max_reject_rate=max_reject_rate), destination, min_count, max_words, partitions
        )
    summaries.print_table(destination.target, manifest)


@app.command()
def build_wikipedia(
    paths: Annotated[
        list[str], Argument(metavar="INPUT...", help="MediaWiki dumps, WikiExtractor's files, or any documents.")
    ],
    output: options.OutputFolder,
    min_count: Annotated[
        int, Option(min=1, metavar="N", help="Leave out terms, and adjacent pairs, that fewer articles hold.")
    ] = Pruning.min_count,
    max_concepts: Annotated[
        int, Option(min=0, max=2**31 - 1, metavar="N", help="Sample longer concept vectors down to this; 0 keeps all.")
    ] = Pruning.max_concepts,
    frequent_rate: Annotated[
        float, Option(min=1e-6, metavar="RATE", help="A word is frequent above this many in a million terms.")
    ] = Pruning.frequent_rate,
    id_column: options.IdColumn = None,
    title_column: options.TitleColumn = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = "utf-8",
    max_reject_rate: options.MaxRejectRate = 1.0,
    overwrite: options.Overwrite = False,
    master: options.Master = None,
    partitions: options.Partitions = None,
    verbose: options.Verbose = False,
) -> None:
    """Build concept vectors, PMI and NGD tables and the frequent-word list, for the method exemplar."""
    destination = Output.checked(output, overwrite, paths)
    inputs = Inputs.of_articles(paths, Columns(id_column, title_column, text_column), destination.target, encoding)
    pruning = Pruning(min_count, max_concepts, frequent_rate)
    from kpe_spark.spark.wikipedia import run_build_wikipedia

    with _spark("build-wikipedia", master, verbose) as spark:
        manifest = run_build_wikipedia(
            spark, replace(inputs, max_reject_rate=max_reject_rate), destination, pruning, partitions
        )
    summaries.print_wikipedia(destination.target, manifest)


@app.command()
def train(
    paths: options.Paths,
    output: options.OutputFolder,
    method: Annotated[
        str | None, Option(metavar="NAME", help=f"One of {', '.join(TRAINABLE)}.", show_default="ranker")
    ] = None,
    style: options.Style = None,
    model: Annotated[
        str | None, Option(metavar="DIR", help="A ranker from train, to start from.", show_default="the style's")
    ] = None,
    from_scratch: Annotated[bool, Option("--from-scratch", help="Start from no model.")] = False,
    tables: options.Tables = None,
    id_column: options.IdColumn = None,
    title_column: options.TitleColumn = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = "utf-8",
    max_reject_rate: options.MaxRejectRate = 1.0,
    overwrite: options.Overwrite = False,
    master: options.Master = None,
    partitions: options.Partitions = None,
    verbose: options.Verbose = False,
    rules: options.Rules = None,
    features: options.Features = None,
    classifier: options.Classifier = None,
) -> None:
    """Train a model on documents that have a keyphrases column."""
    settings = {"rules": rules, "features": features, "classifier": classifier}
    trained = to_train(method, settings, style, model, from_scratch)
    destination = Output.checked(output, overwrite, [*paths, *(tables or []), *([model] if model else [])])
    inputs = Inputs.find(paths, Columns(id_column, title_column, text_column, "labelled"), destination.target, encoding)
    statistics = Statistics.load(tables or []).read_by(trained.method, trained.table_kinds)
    from kpe_spark.spark.train import run_train

    with _spark("train", master, verbose) as spark:
        manifest = run_train(
            spark, replace(inputs, max_reject_rate=max_reject_rate), destination, statistics, trained, partitions
        )
    summaries.print_model(destination.target, manifest)


@app.command()
def evaluate(
    predictions: Annotated[str, Argument(metavar="PREDICTIONS", help="An output of extract, or any such rows.")],
    gold: Annotated[list[str], Option(metavar="INPUT", help="Documents with a keyphrases column; repeatable.")],
    id_column: options.IdColumn = None,
    title_column: options.TitleColumn = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = "utf-8",
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of tables.")] = False,
) -> None:
    """Score keyphrases against gold phrases: precision, recall and F1. Needs no Java."""
    from kpe_spark.evaluation import evaluate_files

    result = evaluate_files(
        predictions, Inputs.find(gold, Columns(id_column, title_column, text_column, "labelled"), None, encoding)
    )
    if as_json:
        print(json.dumps(asdict(result), indent=2))
    else:
        summaries.print_evaluation(result)
