"""Prints the accuracy figures of docs/measurements.md: the tagger's, and each method's beside its peers'."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import rapid_textrank
import yake

from kpe_spark import Extractor
from kpe_spark.methods.ranker.method import Ranker
from kpe_spark.methods.registry import METHODS
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.tagger import load_tagger
from scripts.build.rankers import news_folds
from scripts.build.treebanks import Corpus, read_treebank
from scripts.measure.experiments import LabelledSet, Outcome
from scripts.shared_data import ENGLISH, as_table, print_row, whole_text

SETS = {"inspec.test": 10, "semeval2010.test": 15, "duc.train": 10, "acm.test": 5}  # with the usual cut of each
UNSUPERVISED = ("exemplar", "textrank", "tfidf")
_TOP_K = 20  # more than any cut, as the scorer merges some phrases

Tool = Callable[[list[dict[str, Any]]], list[list[str]]]


def phrases_of(extractor: Extractor, documents: list[dict[str, Any]]) -> list[list[str]]:
    rows = extractor.extract_batch(as_table(documents))["keyphrases"].to_pylist()
    return [[found["phrase"] for found in row] for row in rows]


def tools() -> Iterator[tuple[str, bool, Tool]]:
    """Yields each tool with its name, and whether it learned from labels. Peers have their default settings."""
    yield "`ranker`", True, partial(phrases_of, Extractor(top_k=_TOP_K))
    yield "`ranker`, `--style tags`", True, partial(phrases_of, Extractor(top_k=_TOP_K, style="tags"))
    for method in METHODS:
        if method != "ranker":
            yield f"`{method}`", method not in UNSUPERVISED, partial(phrases_of, Extractor(method, _TOP_K))
    by_yake = yake.KeywordExtractor(lan="en", top=_TOP_K).extract_keywords
    by_textrank = partial(rapid_textrank.extract_keywords, top_n=_TOP_K)
    yield "PyPI's `yake`", False, lambda rows: [[phrase for phrase, _ in by_yake(whole_text(row))] for row in rows]
    yield (
        "PyPI's `rapid-textrank`",
        False,
        lambda rows: [[phrase.text for phrase in by_textrank(whole_text(row))] for row in rows],
    )


def cross_validated_news() -> Outcome:
    return Outcome.joined([LabelledSet(rows).run(Ranker(model), Statistics(), _TOP_K) for model, rows in news_folds()])


def main() -> None:
    print_row("Tagger", "Hyphenated words whole", "Treebank's own tokens", header=True)
    for name in ("en_ewt-test", "craft-test"):
        corpora = (Corpus.of(read_treebank(name, whole)) for whole in (True, False))
        print_row(name, *(f"{corpus.accuracy(load_tagger(ENGLISH.tagger)):.2f}%" for corpus in corpora))

    sets = {name: LabelledSet.named(name) for name in SETS}
    print_row("Method", "Supervised", "Inspec F1@10", "SemEval F1@15", "DUC F1@10", "ACM F1@5", header=True)
    for label, supervised, tool in tools():
        outcomes = {name: documents.outcome(tool(documents.documents)) for name, documents in sets.items()}
        if label == "`ranker`":  # the bundled model has seen these articles
            outcomes["duc.train"] = cross_validated_news()
        cells = (outcomes[name].mean_f1_with_interval(cut) for name, cut in SETS.items())
        print_row(label, "yes" if supervised else "no", *cells)


if __name__ == "__main__":
    main()
