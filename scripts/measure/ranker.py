"""Prints the tables of docs/model-card.md: other fields, calibration, ablation, and a user's own labels and tables."""

import argparse
import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.features.context import Context
from kpe_spark.formats.inputs import Inputs
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.ranker.features.familiarity import KeyphraseCounts
from kpe_spark.methods.ranker.features.frequency import FREQUENCY, NESTING, SECTIONS
from kpe_spark.methods.ranker.features.genre import GENRE
from kpe_spark.methods.ranker.features.second_pass.meaning import COMPONENTS, NEARNESS
from kpe_spark.methods.ranker.features.second_pass.record import record_names
from kpe_spark.methods.ranker.features.second_pass.rivals import RIVALS
from kpe_spark.methods.ranker.features.second_pass.setting import ABBREVIATION, PLACING
from kpe_spark.methods.ranker.features.syntax import SYNTAX
from kpe_spark.methods.ranker.features.words import WORDS
from kpe_spark.methods.ranker.method import Ranker
from kpe_spark.methods.ranker.model import Network, RankerModel, bundled_ranker
from kpe_spark.methods.ranker.training import AFRESH, ONWARD, Source, train_ranker, untrained
from kpe_spark.spark.session import start_session
from kpe_spark.spark.statistics import run_build_table
from kpe_spark.store.output import Output
from kpe_spark.tables.ngram_table import Counting
from kpe_spark.tables.statistics import Statistics
from kpe_spark.training.evaluation import tally
from scripts.build.rankers import news_folds, phrases_sources, tags_sources, trained, untrained_phrases
from scripts.measure.experiments import LabelledSet, Outcome
from scripts.measure.quality import SETS, tools
from scripts.shared_data import ENGLISH, data_path, labelled, labelled_documents, labelled_path, print_row

CUTS = SETS | {"kpcrowd.train": 10, "krapivin.train": 5}
NAMES = {"inspec": "Inspec", "semeval2010": "SemEval", "duc": "DUC", "acm": "ACM", "kpcrowd": "KPCrowd"}
NAMES |= {"krapivin": "Krapivin"}
_BINS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1)
_BUNDLED_TABLES = Statistics()

labelled_set = cache(LabelledSet.named)


def corpus(name: str) -> str:
    return re.sub(r"\..*", "", name)


def heading(name: str) -> str:
    return f"{NAMES[corpus(name)]} F1@{CUTS[name]}"


def f1(ranker: Ranker, name: str, statistics: Statistics = _BUNDLED_TABLES) -> str:
    return labelled_set(name).run(ranker, statistics, 20).mean_f1(CUTS[name])


@cache
def without(style: str, left_out: str) -> Ranker:
    sources, start = (tags_sources(), untrained(style)) if style == "tags" else (phrases_sources(), untrained_phrases())
    return Ranker(trained({name: source for name, source in sources.items() if corpus(name) != left_out}, start))


def other_fields() -> None:
    others = {label: tool for label, _, tool in tools() if label == "`tfidf`" or label.startswith("PyPI")}
    print_row("Left out, and scored", "Style", "`ranker`", *others, header=True)
    phrases = [("phrases", name) for name in ("inspec.test", "semeval2010.test", "duc.train", "kpcrowd.train")]
    for style, name in (*phrases, ("tags", "krapivin.train"), ("tags", "acm.test")):
        documents = labelled_set(name)
        theirs = (documents.outcome(tool(documents.documents)).mean_f1(CUTS[name]) for tool in others.values())
        print_row(heading(name), f"`{style}`", f1(without(style, corpus(name)), name), *theirs)


def _scores_and_hits(ranker: Ranker, documents: LabelledSet) -> Array:
    rows = zip(documents.results(ranker, Statistics(), 60), documents.answers, strict=True)
    return np.array([(one["score"], tally([one["phrase"]], gold, ENGLISH)[0][0]) for row, gold in rows for one in row])


def calibration() -> None:
    runs = {
        "inspec.test": [(Ranker(), labelled_set("inspec.test"))],
        "semeval2010.test": [(Ranker(), labelled_set("semeval2010.test"))],
        "duc.train": [(Ranker(model), LabelledSet(rows)) for model, rows in news_folds()],
        "acm.test": [(Ranker("tags"), labelled_set("acm.test"))],
    }
    bins = list(pairwise(_BINS))
    print_row("Set", *(f"{low} to {high}" for low, high in bins), "F1, `--top-k auto`", "Phrases", header=True)
    for name, folds in runs.items():
        score, hit = np.concatenate([_scores_and_hits(*fold) for fold in folds]).T
        members = ((score > low) & (score <= high) for low, high in bins)
        cells = (f"{hit[inside].mean():.2f} ({score[inside].mean():.2f})" for inside in members)
        auto = Outcome.joined([documents.run(ranker, Statistics(), None) for ranker, documents in folds])
        print_row(NAMES[corpus(name)], *cells, auto.mean_f1("all"), f"{auto.at('all')[:, 1].mean():.1f}")


class FirstPassAlone(Ranker):
    def score(self, context: Context) -> Array:
        return self.model.first_pass(context, KeyphraseCounts(self.model.keyphrase_counts))[0]


def _feature_groups(model: RankerModel) -> dict[str, list[str]]:
    def of_words(*measures: str) -> list[str | None]:
        return [name for name in WORDS if name and any(measure in name for measure in measures)]

    counts = [name for name in FREQUENCY if name.startswith("count")]
    groups: dict[str, Sequence[str | None]] = {
        "Frequency, nesting": [*counts, "document_length", *of_words("word_count"), *NESTING],
        "Position, sections": [
            *("first_token", "first_position", "last_position"),
            *of_words("first_token", "in_title", "early_weight"),
            *SECTIONS,
            *PLACING,
        ],
        "Syntax, spelling": [
            *SYNTAX,
            *(name for name in FREQUENCY if name.startswith("length")),
            *of_words("length", "capitalised", "acronym", "hyphenated", "digit"),
        ],
        "Rarity": ["df", "title_df", "tfidf_of_greatest", *of_words("df")],
        "Familiarity": ["keyphrase_count", *of_words("keyphrase")],
        "Genre": [name for name in GENRE if name != "document_length"],
        "Rivals": RIVALS,
        "Acronyms": ABBREVIATION,
        "Meaning": [*NEARNESS, *COMPONENTS, *of_words("has_vector")],
        "Records": [name for record in model.records for name in record_names(record)],
    }
    return {group: list(filter(None, names)) for group, names in groups.items()}


def ablation() -> None:
    start, sets = untrained_phrases(), ("inspec.test", "semeval2010.test")
    print_row("Without", *map(heading, sets), header=True)
    for label, ranker in (("Nothing", Ranker()), ("The second pass", FirstPassAlone())):
        print_row(label, *(f1(ranker, name) for name in sets))
    for group, dropped in _feature_groups(start).items():
        first, second = (
            Network(tuple(name for name in network.features if name not in dropped))
            for network in (start.first, start.second)
        )
        ranker = Ranker(trained(phrases_sources(), replace(start, first=first, second=second)))
        print_row(group, *(f1(ranker, name) for name in sets))


def own_labels() -> None:
    """Each model started from has seen nothing of the set."""
    print_row("Labels", "Documents", "Style", "Bundled", "`--from-scratch`", "`train`", header=True)
    trials = (("kpcrowd.train", 10, "phrases"), ("inspec.dev", 10, "tags"), ("semeval2010.train", 15, "tags"))
    for name, cut, style in trials:
        rows, documents = labelled(name), labelled_documents(name)
        held_out = LabelledSet(rows[::3])
        rest = [document for at, document in enumerate(documents) if at % 3]
        for some in (rest[:: len(rest) // 30][:30], rest):
            plans = ((untrained(style), AFRESH), (bundled_ranker(style), ONWARD))
            models = [
                bundled_ranker(style),
                *(train_ranker([Source(some)], a, Statistics(), ENGLISH, b).model for a, b in plans),
            ]
            cells = (held_out.run(Ranker(model), Statistics(), 20).mean_f1(cut) for model in models)
            print_row(f"{NAMES[corpus(name)]} F1@{cut}", len(some), f"`{style}`", *cells)


def own_tables() -> None:
    def idf_of(path: Path, scratch: str) -> Statistics:
        output = Output.checked(Path(scratch, path.name), overwrite=False, inputs=[])
        run_build_table(start_session("ranker"), Inputs.find([path]), output, Counting(ENGLISH, 2, MAX_WORDS))
        return Statistics.load([str(output.target)], ENGLISH)

    rankers = {"duc.train": without("phrases", "duc"), "kpcrowd.train": Ranker(), "inspec.test": Ranker()}
    rankers |= {"semeval2010.test": Ranker(), "acm.test": Ranker("tags")}
    print_row("IDF table", *map(heading, rankers), header=True)
    with tempfile.TemporaryDirectory() as scratch:
        wikipedia = idf_of(data_path("wikipedia/articles"), scratch)
        tables: dict[str, Callable[[str], Statistics]] = {
            "Bundled": lambda _: Statistics(),
            "Of the documents scored": lambda name: idf_of(labelled_path(name), scratch),
            "Of 22,419 Wikipedia articles": lambda _: wikipedia,
        }
        for label, table in tables.items():
            print_row(label, *(f1(ranker, name, table(name)) for name, ranker in rankers.items()))


PARTS = {part.__name__: part for part in (other_fields, calibration, ablation, own_labels, own_tables)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    for name in parser.parse_args().only:
        PARTS[name]()


if __name__ == "__main__":
    main()
