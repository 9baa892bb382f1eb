"""Print the accuracy figures of docs/measurements.md: the tagger's, each method's, and the cost of a user's table."""

import argparse
import gzip
import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from shared_data import as_table, data_path, labelled, labelled_path, print_row
from treebanks import Corpus, read_treebank

from kpe_spark import Extractor
from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.evaluation import Evaluation, evaluate
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.records import to_document
from kpe_spark.methods.catalogue import METHODS
from kpe_spark.output import Output
from kpe_spark.spark.session import start_session
from kpe_spark.spark.statistics import run_build_table
from kpe_spark.text.tagger import bundled_weights

SETS = {"inspec.test": 10, "semeval2010.test": 15, "acm.test": 5}  # with the cut that is usual for each


def score(extractor: Extractor, name: str) -> Evaluation:
    documents = labelled(name)
    rows = extractor.extract_batch(as_table(documents)).to_pylist()
    predictions = {row["id"]: [keyphrase["phrase"] for keyphrase in row["keyphrases"]] for row in rows}
    return evaluate(predictions, (to_document(name, row, Columns(content="labelled")) for row in documents))


def print_scores(label: str, extractor: Extractor) -> None:
    print_row(label, *(f"{score(extractor, name).f1(cut):.2f}" for name, cut in SETS.items()))


def user_corpora(scratch: Path) -> Iterator[tuple[str, Path]]:
    def saved(documents: Iterable[dict[str, Any]]) -> Path:
        with open(scratch / "corpus.jsonl", "w") as file:
            file.writelines(json.dumps(document) + "\n" for document in documents)
        return scratch / "corpus.jsonl"

    yield "100 Inspec abstracts", saved(labelled("inspec.test")[:100])
    yield "The 99 SemEval papers", labelled_path("semeval2010.test")
    yield "100 news stories", saved(labelled("kpcrowd.train")[:100])
    yield "35,822 ACM abstracts", labelled_path("acm.train")
    yield "22,419 Wikipedia articles", data_path("wikipedia/articles")
    with gzip.open(data_path("titles/dblp-titles.txt.gz"), "rt", encoding="utf-8") as titles:
        yield "999,169 DBLP titles, as documents", saved({"id": id, "text": text} for id, text in enumerate(titles))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--user-tables", action="store_true", help="also build six IDF tables and rank with each")
    with_tables = parser.parse_args().user_tables

    print_row("Tagger", "Hyphenated words whole", "Treebank's own tokens", header=True)
    for name in ("en_ewt-test", "craft-test"):
        corpora = (Corpus.of(read_treebank(name, whole)) for whole in (True, False))
        print_row(name, *(f"{corpus.accuracy(bundled_weights()):.2f}%" for corpus in corpora))

    print_row("Method", *(f"{name} F1@{cut}" for name, cut in SETS.items()), header=True)
    for method in METHODS:
        print_scores(method, Extractor(method, 20))
    if with_tables:
        with tempfile.TemporaryDirectory() as scratch:
            for label, corpus in user_corpora(Path(scratch)):
                output = Output.checked(Path(scratch, "idf"), overwrite=True, inputs=[])
                run_build_table(start_session("quality"), Inputs.find([corpus]), output, 2, MAX_WORDS)
                print_scores(f"ranker, with the IDF of: {label}", Extractor(top_k=20, tables=str(output.target)))


if __name__ == "__main__":
    main()
