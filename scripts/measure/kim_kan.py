"""Prints Kim & Kan's Tables 3, 4 and 5 on SemEval-2010, for docs/kim-kan.md. It needs the extra `benchmark`."""

import argparse
import tempfile
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from kpe_spark.candidates.spans import MAX_WORDS
from kpe_spark.features.scale import Scale
from kpe_spark.formats.inputs import Inputs
from kpe_spark.methods.common.classifiers import MAXENT, NAIVE_BAYES, WEIGHTING
from kpe_spark.methods.common.training import gold_keys
from kpe_spark.methods.kim_kan.features import FEATURES
from kpe_spark.methods.kim_kan.method import KimKanLearner
from kpe_spark.methods.kim_kan.recipes import SYSTEMS, Recipe
from kpe_spark.methods.kim_kan.rules import RULES, select_candidates, with_alternations
from kpe_spark.spark.session import start_session
from kpe_spark.spark.statistics import run_build_table
from kpe_spark.store.output import Output
from kpe_spark.tables.ngram_table import Counting
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.keys import hash_texts
from scripts.measure.experiments import LabelledSet, Outcome
from scripts.shared_data import ENGLISH, labelled, print_row

Run = Callable[[Recipe], Outcome]

CUTS = (5, 10, 15)
CLASSIFIER = {"U": WEIGHTING, "S": MAXENT}
SYSTEM = {"KEA": "kea", "N&K": "nguyen-kan", "baseline": "kim-kan-baseline"}

# The paper's figures: matches, precision, recall and F1 at each cut.
TABLE_3 = {
    ("All", (1, 5, 6)): """
        KEA U       0.03 0.64 0.21 0.32     0.09 0.92 0.60 0.73     0.13 0.88 0.86 0.87
        KEA S       0.79 15.84 5.19 7.82    1.39 13.88 9.09 10.99   1.84 12.24 12.03 12.13
        N&K S       1.32 26.48 8.67 13.06   2.04 20.36 13.34 16.12  2.54 16.93 16.64 16.78
        baseline U  0.92 18.32 6.00 9.04    1.57 15.68 10.27 12.41  2.20 14.64 14.39 14.51
        baseline S  1.15 23.04 7.55 11.37   1.90 18.96 12.42 15.01  2.44 16.24 15.96 16.10""",
    ("Length ≤ 3", (1, 2, 5, 6)): """
        KEA U       0.03 0.64 0.21 0.32     0.09 0.92 0.60 0.73     0.13 0.88 0.86 0.87
        KEA S       0.81 16.16 5.29 7.97    1.40 14.00 9.17 11.08   1.84 12.24 12.03 12.13
        N&K S       1.40 27.92 9.15 13.78   2.10 21.04 13.78 16.65  2.62 17.49 17.19 17.34
        baseline U  0.92 18.4 6.03 9.08     1.58 15.76 10.32 12.47  2.20 14.64 14.39 14.51
        baseline S  1.18 23.68 7.76 11.69   1.90 19.00 12.45 15.04  2.40 16.00 15.72 15.86""",
    ("+ Alternation", RULES): """
        KEA U       0.01 0.24 0.08 0.12     0.05 0.52 0.34 0.41     0.07 0.48 0.47 0.47
        KEA S       0.83 16.64 5.45 8.21    1.42 14.24 9.33 11.27   1.87 12.45 12.24 12.34
        N&K S       1.53 30.64 10.04 15.12  2.31 23.08 15.12 18.27  2.88 19.20 18.87 19.03
        baseline U  0.98 19.68 6.45 9.72    1.72 17.24 11.29 13.64  2.37 15.79 15.51 15.65
        baseline S  1.33 26.56 8.70 13.11   2.09 20.88 13.68 16.53  2.69 17.92 17.61 17.76""",
}
# The paper prints the recalls at five as .747 and .74; its matches give 7.47%.
TABLE_4 = """
    Best U          1.14 22.8 7.47 11.3     1.92 19.2 12.6 15.2     2.61 17.4 17.1 17.3
    Best S          1.56 31.2 10.2 15.4     2.50 25.0 16.4 19.8     3.15 21.0 20.6 20.8
    Best-TF*IDF U   1.14 22.8 7.47 11.3     1.92 19.2 12.6 15.2     2.61 17.4 17.1 17.3
    Best-TF*IDF S   1.56 31.1 10.2 15.4     2.46 24.6 16.1 19.4     3.12 20.8 20.4 20.6"""
TABLE_5 = {
    "S": {"+": "F1a F2 F3 F4a F4d F9a", "-": "F1b F1c F1d F1f F4b F4c F7a F7b F9b F9c F9d F13", "?": "F1e F10 F11 F12"},
    "U": {"+": "F1a F1c F2 F3 F4a F4d F5 F7b F9a", "-": "F1d F1e F1f F4b F4c F6 F7a F9b F9c F9d", "?": "F1b"},
}
HEADLINES = {"kim-kan": 20.8, "kim-kan-unsupervised": 17.3, "kim-kan-baseline": 17.8, "nguyen-kan": 19.0, "kea": 12.3}
IN_PLACE_OF_F1A = ("F1b", "F1d", "F1f")


def trained_on(train: list[LabelledSet], test: LabelledSet, recipe: Recipe, statistics: Statistics) -> Outcome:
    learner = KimKanLearner(recipe)
    learner = learner.with_tally(np.sum([learner.tally(part.batch, part.gold) for part in train], axis=0))
    _, features, labels = zip(*(learner.describe(part.batch, part.gold, statistics) for part in train), strict=True)
    return test.run(learner.fit(np.hstack(features).T, np.concatenate(labels)), statistics, max(CUTS))


def print_coverage(test: LabelledSet) -> None:
    """A gold phrase is covered if a candidate has the key of one of its forms."""
    forms = [
        gold_keys([[phrase] for phrase in row["keyphrases"]], [row["stemmed"]] * len(row["keyphrases"]), ENGLISH)
        for row in test.documents
    ]
    total = sum(map(len, forms))
    print_row("Rules", "Candidates in a paper", f"Gold phrases covered, of {total:,}", header=True)
    for rules in ((5,), (6,), (5, 6), (1, 5, 6), (1, 2, 5, 6), (1, 2, 3, 5, 6), (1, 2, 4, 5, 6), RULES):
        candidates = select_candidates(test.batch, rules)
        covered = sum(
            bool(np.isin(hash_texts(list(with_alternations(keys, rules, ENGLISH.lexicon))), found).any())
            for phrases, found in zip(forms, np.split(candidates.key_hash, candidates.offsets[1:-1]), strict=True)
            for keys in phrases
        )
        each = f"{len(candidates) / len(forms):,.0f}"
        print_row(",".join(map(str, rules)), each, f"{covered:,} ({covered / total:.1%})")


def print_headlines(run: Run) -> None:
    print_row("Method", "Classifier", "F1 at 15", "The paper's", header=True)
    for name, published in HEADLINES.items():
        print_row(f"`{name}`", SYSTEMS[name].classifier, f"{run(SYSTEMS[name]).f1(15):.1f}", published)


def beside_published(outcome: Outcome, published: list[str]) -> list[str]:
    ours = [
        figure
        for cut in CUTS
        for figure in (f"{outcome.at(cut)[:, 0].mean():.2f}", *(f"{score:.1f}" for score in outcome.scores(cut)))
    ]
    return [f"{figure} ({theirs})" for figure, theirs in zip(ours, published, strict=True)]


def print_tables_3_and_4(run: Run) -> None:
    columns = [f"{measure}@{cut}" for cut in CUTS for measure in ("Match", "P", "R", "F1")]
    print_row("Candidates", "Features", "C", *columns, header=True)
    for (label, rules), rows in TABLE_3.items():
        for system, kind, *published in map(str.split, rows.strip().splitlines()):
            outcome = run(SYSTEMS[SYSTEM[system]].changed(rules, classifier=CLASSIFIER[kind]))
            print_row(label, system, kind, *beside_published(outcome, published))

    print_row("Features", "C", *columns, header=True)
    best = SYSTEMS["kim-kan"]
    for label, kind, *published in map(str.split, TABLE_4.strip().splitlines()):
        features = [name for name in best.features if label == "Best" or name != "F1a"]
        outcome = run(best.changed(features=features, classifier=CLASSIFIER[kind]))
        print_row(label.replace("*", "\\*"), kind, *beside_published(outcome, published))


def effect_of(feature: str, kind: str, run: Run) -> list[str]:
    """Returns our gain and verdict, and the paper's.

    Simple weighting starts from the N&K features that need no labels.
    """
    if kind == "U" and FEATURES[feature].scale is Scale.CATEGORY:
        return ["", "", ""]
    base = set(SYSTEMS["nguyen-kan"].features) - ({"F10", "F11", "F12"} if kind == "U" else set())
    with_it = (base - {"F1a"} if feature in IN_PLACE_OF_F1A else base) | {feature}
    outcomes = [
        run(SYSTEMS["nguyen-kan"].changed(features=features, classifier=CLASSIFIER[kind]))
        for features in (with_it, base - {feature})
    ]
    gain = outcomes[0].gain_over(outcomes[1], 15)
    published = "".join(sign for sign, names in TABLE_5[kind].items() if feature in names.split())
    return [str(gain), "+" if gain.low > 0 else "-" if gain.high < 0 else "?", published]


def print_table_5(run: Run) -> None:
    print_row("Feature", "S: gain", "Ours", "Paper", "U: gain", "Ours", "Paper", header=True)
    for feature in FEATURES:
        print_row(feature, *effect_of(feature, "S", run), *effect_of(feature, "U", run))


def print_findings(run: Run) -> None:
    best, n_and_k = SYSTEMS["kim-kan"], SYSTEMS["nguyen-kan"]
    comparisons = {
        "The length limit, for N&K": (n_and_k.changed("1,2,5,6"), n_and_k.changed("1,5,6")),
        "Alternation, for N&K": (n_and_k, n_and_k.changed("1,2,5,6")),
        "BestFeatures over the baseline": (best, SYSTEMS["kim-kan-baseline"]),
        "BestFeatures over N&K": (best, n_and_k),
        "TF\\*IDF, within BestFeatures": (best, best.changed(features=best.features[1:])),
        "Maximum entropy over simple weighting": (best, best.changed(classifier=WEIGHTING)),
        "Maximum entropy over Naive Bayes": (best, best.changed(classifier=NAIVE_BAYES)),
    }
    print_row("Comparison", "Gain in F1 at 15", header=True)
    for label, (changed, base) in comparisons.items():
        print_row(label, run(changed).gain_over(run(base), 15))


def web_counts() -> Statistics:
    inputs = Inputs.of_counts([str(files("wordsegment") / name) for name in ("unigrams.txt", "bigrams.txt")])
    with tempfile.TemporaryDirectory() as scratch, start_session("reproduce") as spark:
        run_build_table(
            spark, inputs, Output.checked(Path(scratch, "counts"), False, []), Counting(ENGLISH, 2, MAX_WORDS)
        )
        return Statistics.load([Path(scratch, "counts")], ENGLISH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true", help="score four folds of train, and not test")
    cross_validate = parser.parse_args().cross_validate
    statistics = web_counts()
    folds = [LabelledSet(labelled("semeval2010.train")[start::4]) for start in range(4)]
    test = LabelledSet.named("semeval2010.train" if cross_validate else "semeval2010.test")

    @cache
    def run(recipe: Recipe) -> Outcome:
        if not cross_validate:
            return trained_on(folds, test, recipe, statistics)
        rests = ([other for other in folds if other is not fold] for fold in folds)
        return Outcome.joined([trained_on(*split, recipe, statistics) for split in zip(rests, folds, strict=True)])

    print_headlines(run)
    print_coverage(test)
    print_tables_3_and_4(run)
    print_table_5(run)
    print_findings(run)


if __name__ == "__main__":
    main()
