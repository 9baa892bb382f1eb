"""This module holds the commands that keep an index, and read it."""

import json
import sys
from dataclasses import asdict
from importlib.util import find_spec
from typing import Annotated

from typer import Argument, Option

from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.cli import options, summaries
from kpe_spark.cli.flag_groups import Cluster, Extraction, Job, Reading
from kpe_spark.cli.progress import show_progress
from kpe_spark.cli.terminal import print_users_text
from kpe_spark.collection import search as searching
from kpe_spark.collection.index.settings import Request
from kpe_spark.collection.index.summary import attempt_on
from kpe_spark.errors import KpeError, NoDocuments, OutputError, SettingsError
from kpe_spark.languages import default_language
from kpe_spark.store.index import Snapshot, Store
from kpe_spark.store.locations import Location
from kpe_spark.store.manifest import warn_of_older_tokeniser
from kpe_spark.store.output import Output
from kpe_spark.tables.ngram_table import MIN_COUNT

IndexFolder = Annotated[str, Option("--index", metavar="DIR", help="The index's folder.", show_default=False)]
_OPENSEARCH_INDEX = "keyphrases"


def index(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="INPUT...", help="The collection, or only what is new in it.", show_default=False),
    ] = None,
    *,
    folder: IndexFolder,
    prune: Annotated[bool, Option("--prune", help="Remove the documents that the input no longer has.")] = False,
    max_prune_rate: Annotated[
        float | None,
        Option(min=0, max=1, metavar="SHARE", help="Prune in spite of empty sources, but fail above this share."),
    ] = None,
    rescore: Annotated[
        bool, Option("--rescore", help="Make old rows again, with the current statistics, model and settings.")
    ] = False,
    compact: Annotated[bool, Option("--compact", help="Merge the earlier runs into this one.")] = False,
    keep_runs: Annotated[int, Option(min=1, metavar="N", help="Remove all but this many of the latest runs.")] = 3,
    summary: Annotated[str | None, Option(metavar="FILE", help="Write the JSON summary here too.")] = None,
    extraction: Extraction,
    min_count: options.MinCount = MIN_COUNT,
    max_words: options.MaxWords = MAX_WORDS,
    keep_columns: options.KeepColumns = None,
    reading: Reading,
    job: Job,
) -> None:
    """Bring an index up to date: count and extract what is new or changed."""
    store = Store(Location.of(folder).resolved())
    with attempt_on(store, Location.of(summary).resolved() if summary else None) as attempt:
        if not paths and (prune or not (rescore or compact)):
            raise SettingsError("Name the INPUT. Only --rescore and --compact work with none.")
        if max_prune_rate is not None and not (prune and max_prune_rate >= 0):  # NaN passes any range
            raise SettingsError("--max-prune-rate takes a share from 0 to 1, and works only with --prune.")
        base = store.current() if paths else store.require_current()
        columns = options.with_kept(reading.columns, keep_columns, keep_text=True)
        try:
            inputs = job.limited(reading.documents(paths, store.root, columns)) if paths else None
        except NoDocuments as error:  # a night with nothing new
            if not base or prune:
                raise
            inputs = None
            attempt.warn(str(error))
        pipeline = extraction.pipeline("index", reading.encoding)
        request = Request(
            inputs, pipeline, min_count, max_words, prune, rescore, compact, job.partitions, max_prune_rate
        )
        request.changes_from(base)
        from kpe_spark.spark.index.update import run_index

        with job.spark("index", inputs, base) as spark:
            run_index(spark, store, base, request, attempt, keep_runs)
    summaries.print_index_run(attempt)


def export(
    folder: IndexFolder,
    output: Annotated[str | None, Option("--output", "-o", metavar="DIR", help="The folder to write.")] = None,
    *,
    file_format: options.Format = options.FileFormat.parquet,
    keep_text: options.KeepText = False,
    overwrite: options.Overwrite = False,
    opensearch: Annotated[
        str | None, Option(metavar="URL", help="Send what has changed to OpenSearch. Needs no Java.")
    ] = None,
    opensearch_index: Annotated[str, Option(metavar="NAME", help="The index there.")] = _OPENSEARCH_INDEX,
    full: Annotated[bool, Option("--full", help="Send OpenSearch every document, and delete all others.")] = False,
    cluster: Cluster,
) -> None:
    """Write the current index to a folder, or load it into OpenSearch."""
    if (output is None) == (opensearch is None):
        raise SettingsError("Give either -o DIR or --opensearch URL.")
    if output is not None and (full or opensearch_index != _OPENSEARCH_INDEX):
        raise SettingsError("--full and --opensearch-index are for --opensearch. A folder always gets every document.")
    snapshot = Store(Location.of(folder).resolved()).require_current()
    if output is None:
        _export_to_opensearch(snapshot, str(opensearch), opensearch_index, keep_text, full)
        return
    destination = Output.checked(output, overwrite, [folder])
    if snapshot.root.holds(destination.target):
        raise OutputError(f"The output {destination.target} lies inside the index. Choose another folder.")
    from kpe_spark.spark.index.export import run_export

    with cluster.spark("export", snapshot=snapshot) as spark:
        manifest = run_export(spark, snapshot, destination, file_format.value, keep_text)
    summaries.print_extraction(destination.target, manifest)


def _export_to_opensearch(snapshot: Snapshot, url: str, name: str, keep_text: bool, full: bool) -> None:
    if not find_spec("opensearchpy"):
        raise KpeError("--opensearch needs the extra 'opensearch': pip install 'kpe-spark[opensearch]'.")
    from kpe_spark.collection import opensearch

    def report(id: str, reason: str) -> None:
        print_users_text(f"failed {id}: {reason}", sys.stderr)

    with show_progress("export"):
        done = opensearch.export(snapshot, opensearch.Target(url, name, keep_text, full), report)
    scope = "all of run" if done.full else "the changes up to run"
    print(f"{done.sent:,} documents sent, {done.deleted:,} deleted, {done.failed:,} failed: {scope} {snapshot.number}.")
    if done.failed:
        raise KpeError(f"OpenSearch refused {done.failed:,} items, listed above. The next export sends them again.")


def search(
    query: Annotated[list[str], Argument(metavar="QUERY", help="A phrase, in any variant.", show_default=False)],
    folder: IndexFolder,
    top_k: Annotated[int, Option(min=1, metavar="N", help="The most documents, and related phrases, to list.")] = 10,
    as_json: options.Json = False,
) -> None:
    """Rank an index's documents for a phrase, and list related phrases. Needs no Java."""
    snapshot = Store(Location.of(folder)).require_current()
    language = default_language()
    warn_of_older_tokeniser(snapshot.manifest, language.tokens.version, snapshot.root, "run kpe index --rescore")
    with show_progress("search", "reading the index"):
        found = searching.search(snapshot, " ".join(query), language, top_k)
    if as_json:
        print(json.dumps(asdict(found), indent=2))
    else:
        summaries.print_search(found, bool(snapshot.manifest["settings"].get("vocabulary")))
