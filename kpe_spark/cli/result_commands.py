"""This module holds the commands that read results, with no Spark."""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from kpe_spark.cli import options, summaries
from kpe_spark.cli.flag_groups import Rereading
from kpe_spark.cli.progress import show_progress
from kpe_spark.cli.terminal import print_users_text
from kpe_spark.languages import default_language
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import MANIFEST, read_manifest


def evaluate(
    predictions: Annotated[str, Argument(metavar="PREDICTIONS", help="An output of extract, or any such rows.")],
    gold: Annotated[list[str], Option(metavar="INPUT", help="Documents with a keyphrases column; repeatable.")],
    rereading: Rereading,
    labels_column: options.LabelsColumn = None,
    as_json: options.Json = False,
) -> None:
    """Score keyphrases against gold phrases: precision, recall and F1. Needs no Java."""
    from kpe_spark.training.evaluation import evaluate_files

    folder = Location.of(predictions)
    is_ours = folder.is_folder() and (folder / MANIFEST).exists()
    settings = read_manifest(folder, ("keyphrases",))["settings"] if is_ours else {}
    with show_progress("evaluate"):
        labelled = rereading.as_in(settings).labelled(gold, None, labels_column)
        result = evaluate_files(predictions, labelled, default_language())
    if as_json:
        print(json.dumps(asdict(result), indent=2))
    else:
        summaries.print_evaluation(result, settings.get("top_k"))


def report(
    results: Annotated[str, Argument(metavar="RESULTS", help="An output of extract or export, or an index.")],
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="The page to write.", show_default=False)],
    *,
    documents: Annotated[
        list[str] | None,
        Option(metavar="INPUT", help="The documents, for their text; repeatable.", show_default="the text kept"),
    ] = None,
    gold: Annotated[
        list[str] | None,
        Option(
            metavar="INPUT",
            help="Documents with a keyphrases column; repeatable.",
            show_default="--documents, if they have one",
        ),
    ] = None,
    rereading: Rereading,
    labels_column: options.LabelsColumn = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an earlier report.")] = False,
) -> None:
    """Write one offline HTML page about a run or an index. Needs no Java."""
    from kpe_spark.report.contents import gather
    from kpe_spark.report.page import checked_target, write_page
    from kpe_spark.report.source import Source

    with show_progress("report"):
        source = Source.of(results)
        target = checked_target(output, overwrite, source.folder, documents or [])
        reading = rereading.as_in(source.settings)
        gold = gold or (documents if labels_column else None)
        texts = reading.documents(documents, target) if documents else None
        contents = gather(source, texts, reading.labelled(gold, target, labels_column) if gold else None)
        write_page(contents, target)
    print_users_text(f"{source.documents:,} documents, of which {len(contents.sample):,} are shown. Report: {target}")
