"""This module prints a command's summary when it is done."""

import warnings
from collections.abc import Iterator
from itertools import islice
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table

from kpe_spark.cli.terminal import is_quiet, print_users_text
from kpe_spark.collection.index.summary import Attempt
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.listing import list_files
from kpe_spark.formats.readers import read_records
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import Manifest
from kpe_spark.store.output import REJECTS
from kpe_spark.tables.ngram_table import NGRAM_COUNTS

if TYPE_CHECKING:
    from kpe_spark.collection.search import Found
    from kpe_spark.training.evaluation import Evaluation

_ROWS_SHOWN, _PHRASES_SHOWN, _TITLE_WIDTH = 3, 5, 80


def print_extraction(folder: Location, manifest: Manifest) -> None:
    counts = manifest["counts"]
    _print_counts(folder, counts, "documents", f"{counts['written']:,} written")
    if counts["warned"]:
        print(f"{counts['warned']:,} with warnings, which the column 'warnings' gives.")
    if "terms" in counts:
        print(f"The vocabulary has {counts['terms']:,} terms, with {counts['labels']:,} labels.")
    for row in islice(_rows(folder, "id", "keyphrases"), _ROWS_SHOWN):
        phrases = "; ".join(keyphrase["phrase"] for keyphrase in row["keyphrases"][:_PHRASES_SHOWN])
        print_users_text(f"  {row['id']}: {phrases or '(no keyphrases)'}")


def print_table(folder: Location, manifest: Manifest) -> None:
    counts = manifest["counts"]
    unit = {"titles": "titles", NGRAM_COUNTS: "lines of n-gram counts"}.get(manifest["kind"], "documents")
    _print_counts(folder, counts, unit, f"{counts['written']:,} counted")
    least = f"{manifest['settings']['min_count']:,}"
    kept = (
        f"have a count of at least {least}" if "greatest_df" in counts else f"occur in at least {least} of the {unit}"
    )
    print(f"{counts['ngrams']:,} n-grams {kept}.")


def print_wikipedia(folder: Location, manifest: Manifest) -> None:
    counts = manifest["counts"]
    _print_counts(folder, counts, "articles", f"{counts['written']:,} counted")
    if counts["left_out"]:
        print(f"{counts['left_out']:,} other pages were left out: redirects, other namespaces and pages with no text.")
    print(f"{counts['terms']:,} terms, {counts['pairs']:,} pairs and {counts['frequent_words']:,} frequent words.")


def print_model(folder: Location, manifest: Manifest) -> None:
    counts = manifest["counts"]
    _print_counts(folder, counts, "documents", f"{counts['written']:,} usable")
    if counts.get("sampled", counts["written"]) < counts["written"]:
        print(f"A sample of {counts['sampled']:,} was used, which bounds the memory needed.")
    print(f"Trained on {counts['examples']:,} candidates, {counts['positive_examples']:,} of them keyphrases.")
    if counts["positive_examples"] < min(counts.get("sampled", 0) / 2, counts["examples"] / 100):
        print("Most documents have no label that occurs in their text. A model can only learn from those that do.")
    if held_out := manifest.get("held_out"):
        print(
            f"On {held_out['documents']:,} documents held out of a trial; the model saved has learned from these too:"
        )
        table = Table("Model", *(f"F1@{cut}" for cut in held_out["f1"]["trained"]), box=box.SIMPLE_HEAD)
        for name, scores in held_out["f1"].items():
            table.add_row(name if name == "trained" else f"bundled {name}", *(f"{f1:5.1f}" for f1 in scores.values()))
        Console().print(table)
    elif "held_out" in manifest:
        print("The documents, or their labels, are too few to hold some out for a score.")


def print_evaluation(result: "Evaluation", top_k: object) -> None:
    print(f"{result.documents:,} gold documents; {result.without_prediction:,} have no prediction and score zero.")
    if result.without_gold:
        print(f"{result.without_gold:,} predictions have no gold document and are not scored.")
    table = Table("Gold phrases", "Average", "At", "P", "R", "F1", box=box.SIMPLE_HEAD)
    for gold, averages in result.scores.items():
        for average, cuts in averages.items():
            for cut, measures in cuts.items():
                table.add_row(gold, average.replace("_", " "), cut, *(f"{value:5.1f}" for value in measures.values()))
            table.add_section()
    Console().print(table)
    if isinstance(top_k, int) and top_k < 15:
        print(f"The run had --top-k {top_k}, so the places after that count as misses.")


def print_index_run(attempt: Attempt) -> None:
    summary, counts = attempt.summary, attempt.summary["counts"]
    if counts["read"]:
        kinds = ", ".join(f"{counts[kind]:,} {kind}" for kind in ("new", "changed", "unchanged", "rejected"))
        print(f"{counts['read']:,} documents read: {kinds}.")
    if counts["rejected"]:
        _print_rejects(attempt.log, counts["rejected"])
    notes = {
        "removed": "removed",
        "rescored": "rescored",
        "unreadable": "kept as they were, since they are now rejected",
        "missing": "not in the input, and kept",
    }
    if done := [f"{counts[kind]:,} {note}" for kind, note in notes.items() if counts[kind]]:
        print(f"Of the index's documents: {'; '.join(done)}.")
    for change in summary["changed_settings"]:
        print_users_text(f"Setting changed: {change}.")
    state = "Published run" if summary["status"] == "published" else "Nothing to publish; still at run"
    print_users_text(f"{state} {summary['run']}, with {counts['documents']:,} documents. Index: {summary['index']}")
    if counts["outdated"]:
        print(f"{counts['outdated']:,} rows have earlier statistics or models. To update them, add --rescore.")


def print_search(found: "Found", by_vocabulary: bool) -> None:
    have = "document has" if found.matches == 1 else "documents have"
    print_users_text(f"{found.matches:,} {have} a keyphrase that matches '{found.query}'.")
    if by_vocabulary and not found.matches:
        print("This index has a vocabulary, so search for a term's preferred label.")
    for place, hit in enumerate(found.documents, 1):
        title = f"  {shorten(hit.title, _TITLE_WIDTH, placeholder='...')}" if hit.title else ""
        print_users_text(f"{place:3}. {hit.score:.2f}  {hit.id}  [{hit.phrase}]{title}")
    if found.related:
        print_users_text("Related: " + "; ".join(f"{other.phrase} ({other.documents:,})" for other in found.related))


def _print_counts(folder: Location, counts: dict[str, int], unit: str, kept: str) -> None:
    print_users_text(f"{counts['read']:,} {unit} read, {kept}, {counts['rejected']:,} rejected. Output: {folder}")
    if counts["rejected"]:
        _print_rejects(folder, counts["rejected"])


def _print_rejects(folder: Location, count: int) -> None:
    if is_quiet():
        warnings.warn(f"{count:,} rejected, and listed in {folder / REJECTS}", stacklevel=2)
    for reject in islice(_rows(folder / REJECTS, "source", "reason"), _ROWS_SHOWN):
        print_users_text(f"  rejected {reject['source']}: {reject['reason']}")
    print_users_text(f"All rejects are listed in {folder / REJECTS}")


def _rows(folder: Location, *columns: str) -> Iterator[dict[str, Any]]:
    for file in list_files([str(folder)]):
        yield from (record for _, record in read_records(file, Columns(only=columns)) if isinstance(record, dict))
