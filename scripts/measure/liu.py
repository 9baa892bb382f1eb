"""Prints Liu et al.'s Tables 1, 2 and 3 on Inspec, beside controls that do no clustering, for docs/liu.md."""

import argparse
from typing import Any

from kpe_spark.methods.common.method import Method
from kpe_spark.methods.loading import MethodChoice, load_method
from kpe_spark.tables.statistics import Statistics
from scripts.measure.experiments import LabelledSet, Outcome, wikipedia_tables
from scripts.shared_data import ENGLISH, print_row

# Settings, with the paper's precision, recall and F1.
SPECTRAL = {"clustering": "spectral"}
TABLE_1: list[tuple[dict[str, Any], str]] = [
    *(
        ({"relatedness": "cooccurrence", "window": window}, published)
        for window, published in {
            2: "33.1 62.6 43.3",
            4: "33.3 62.1 43.4",
            6: "33.1 63.0 43.4",
            8: "33.0 62.3 43.2",
            10: "33.3 63.2 43.6",
        }.items()
    ),
    ({"relatedness": "cos"}, "34.8 65.5 45.5"),
    ({"relatedness": "euc"}, "34.4 63.4 44.6"),
    ({"relatedness": "pmi_p"}, "34.4 62.1 44.3"),
    ({"relatedness": "pmi_t"}, "34.4 61.9 44.2"),
    ({"relatedness": "pmi_c"}, "35.0 66.0 45.7"),
    ({"relatedness": "ngd"}, "34.3 62.0 44.2"),
]
SHARES, PREFERENCES = ("1/4", "1/3", "1/2", "2/3", "4/5"), ("max", "mean", "median", "min")
TABLE_2 = {
    "hierarchical": ("36.5 36.9 36.7", "36.5 36.9 36.7", "35.1 56.2 43.2", "34.6 62.9 44.6", "34.0 65.7 44.8"),
    "spectral": ("38.5 40.9 39.7", "37.4 49.7 42.7", "37.4 49.7 42.7", "35.0 66.0 45.7", "34.0 67.9 45.3"),
    "affinity-propagation": ("33.1 68.8 44.7", "43.3 7.0 12.1", "42.2 7.8 13.2", "41.9 5.9 10.3"),
}
# Phrases assigned and correct come first, each in all and as a mean.
TABLE_3: list[tuple[str, str, dict[str, Any], str]] = [
    ("Hulth's", "hulth", {}, "7,815 15.6 1,973 3.9 25.2 51.7 33.9"),
    ("TextRank", "textrank", {}, "6,784 13.7 2,116 4.2 31.2 43.1 36.2"),
    ("HC, euc", "exemplar", {}, "7,303 14.6 2,494 5.0 34.2 65.7 44.9"),
    ("SC, pmi_c", "exemplar", SPECTRAL | {"relatedness": "pmi_c"}, "7,158 14.3 2,505 5.0 35.0 66.0 45.7"),
    ("AP, euc", "exemplar", {"clustering": "affinity-propagation"}, "8,013 16.0 2,648 5.3 33.0 69.7 44.8"),
]
OPTIONS: list[dict[str, Any]] = [
    {},
    {"variant": "paper"},
    {"clustering": "none"},
    {"relatedness": "cooccurrence"},
    {"relatedness": "cooccurrence+euc"},
    {"cluster_units": "noun-groups"},
    {"frequent_words": "weight"},
    {"frequent_words": "keep"},
]
SAMPLED_CONCEPTS = 80  # of these articles, what the default of 25,000 is of seven million
PAPER = {"variant": "paper"}
GAINS = ("Gain over the control", "Extended: F1", "Extended: gain over its control")


class Trial:
    def __init__(self, *sets: str) -> None:
        self.inspec = LabelledSet.named(*sets, present_only=True)
        self.statistics = Statistics.load([wikipedia_tables()], ENGLISH)
        self.controls = self.run("exemplar", {"clustering": "none"})

    def method(self, name: str, settings: dict[str, Any], statistics: Statistics | None = None) -> Method:
        choice = MethodChoice(method=name, method_settings=settings)
        return load_method(choice, statistics or self.statistics, ENGLISH).method

    def run(self, name: str, settings: dict[str, Any]) -> list[Outcome]:
        """For `exemplar`, returns the outcome of the paper's variant and then that of the extended one."""
        variants = [settings | PAPER, settings] if name == "exemplar" else [settings]
        return [self.inspec.run(self.method(name, variant), self.statistics, None) for variant in variants]

    def gains(self, outcomes: list[Outcome]) -> list[object]:
        gains = [outcome.gain_over(control, "all") for outcome, control in zip(outcomes, self.controls, strict=False)]
        return [gains[0], f"{outcomes[1].f1('all'):.1f}", gains[1]] if len(outcomes) > 1 else [gains[0], "", ""]

    def print_setting(self, label: str, settings: dict[str, Any], published: str) -> None:
        outcomes = self.run("exemplar", settings)
        print_row(label, *beside(scores(outcomes[0]), published), *self.gains(outcomes))


def scores(outcome: Outcome) -> list[str]:
    return [f"{score:.1f}" for score in outcome.scores("all")]


def beside(ours: list[str], published: str) -> list[str]:
    return [f"{figure} ({theirs})" for figure, theirs in zip(ours, published.split(), strict=True)]


def print_papers_tables(trial: Trial) -> None:
    print_row("No clustering", "P", "R", "F1", header=True)
    for label, outcome in zip(("The control", "The control, extended"), trial.controls, strict=True):
        print_row(label, *scores(outcome))

    print_row("Relatedness", "P", "R", "F1", *GAINS, header=True)
    for settings, published in TABLE_1:
        label = f"w = {settings['window']}" if "window" in settings else settings["relatedness"]
        trial.print_setting(label, SPECTRAL | settings, published)

    print_row("Clustering", "P", "R", "F1", *GAINS, header=True)
    for clustering, rows in TABLE_2.items():
        name, values = ("preference", PREFERENCES) if len(rows) == len(PREFERENCES) else ("cluster_share", SHARES)
        for value, published in zip(values, rows, strict=True):
            settings = {"relatedness": "pmi_c", "clustering": clustering, name: value}
            trial.print_setting(f"{clustering}, {value}", settings, published)

    print_row("Method", "Assigned", "Mean", "Correct", "Mean", "P", "R", "F1", *GAINS, header=True)
    for label, name, settings, published in TABLE_3:
        outcomes = trial.run(name, settings)
        correct, assigned, _ = outcomes[0].at("all").T
        counts = [figure for found in (assigned, correct) for figure in (f"{found.sum():,.0f}", f"{found.mean():.1f}")]
        print_row(label, *beside(counts + scores(outcomes[0]), published), *trial.gains(outcomes))


def print_options(trial: Trial, papers: str) -> None:
    others = {10: LabelledSet.named("duc.train"), 15: LabelledSet.named(papers)}
    sampled = Statistics.load([wikipedia_tables(SAMPLED_CONCEPTS)], ENGLISH)
    flags = (" ".join(f"`--{name.replace('_', '-')} {value}`" for name, value in row.items()) for row in OPTIONS)
    methods = {
        **{label or "The default": trial.method("exemplar", row) for label, row in zip(flags, OPTIONS, strict=True)},
        f"Tables with `--max-concepts {SAMPLED_CONCEPTS}`": trial.method("exemplar", {}, sampled),
        **{f"`{name}`": trial.method(name, {}) for name in ("textrank", "hulth")},
    }
    print_row("Setting", "Inspec, all", GAINS[0], "Inspec at 10", "News at 10", "Papers at 15", header=True)
    for label, method in methods.items():
        outcome = trial.inspec.run(method, trial.statistics, None)
        long_texts = (f"{texts.run(method, trial.statistics, cut).f1(cut):.1f}" for cut, texts in others.items())
        gain = outcome.gain_over(trial.controls[1], "all")
        print_row(label, scores(outcome)[2], gain, f"{outcome.f1(10):.1f}", *long_texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="score the training and development sets, and not test")
    dev = parser.parse_args().dev
    trial = Trial("inspec.train", "inspec.dev") if dev else Trial("inspec.test")
    print_papers_tables(trial)
    print_options(trial, "semeval2010.train" if dev else "semeval2010.test")


if __name__ == "__main__":
    main()
