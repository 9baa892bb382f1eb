"""This module checks the settings of `exemplar`, as a user gives them."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from kpe_spark.errors import SettingsError
from kpe_spark.methods.common.entry import Setting
from kpe_spark.methods.exemplar.clustering import PREFERENCES
from kpe_spark.tables.wikipedia import MEASURES

COOCCURRENCE = "cooccurrence"
RELATEDNESS = (COOCCURRENCE, *MEASURES)
CLUSTERINGS = HIERARCHICAL, SPECTRAL, AFFINITY_PROPAGATION, NO_CLUSTERING = (
    "hierarchical",
    "spectral",
    "affinity-propagation",
    "none",
)
UNITS = TERMS, NOUN_GROUPS = ("terms", "noun-groups")
FREQUENT_WORDS = FILTER, WEIGHT, KEEP = ("filter", "weight", "keep")
VARIANTS = EXTENDED, PAPER = ("extended", "paper")

_WITH_WIKIPEDIA = "euc"  # chosen on train and dev


@dataclass(frozen=True)
class Settings:
    relatedness: str = COOCCURRENCE  # one kind, or both with a plus between
    window: int = 2
    sigma: float | None = None  # by default each document's median distance
    clustering: str = HIERARCHICAL
    cluster_share: float = 2 / 3
    preference: str = "max"
    cluster_units: str = TERMS
    frequent_words: str = FILTER
    seed: int = 0
    variant: str = EXTENDED

    @classmethod
    def of(cls, given: dict[str, Any], has_wikipedia: bool) -> "Settings":
        given = {"relatedness": _WITH_WIKIPEDIA if has_wikipedia else COOCCURRENCE} | given
        for name in ("sigma", "cluster_share"):
            if name in given:
                given[name] = _positive_number(name, given[name])
        settings = cls(**given)
        if settings.measure and not has_wikipedia:
            raise SettingsError(
                f"The relatedness {settings.measure} needs the tables of build-wikipedia: give --tables."
            )
        return settings

    def __post_init__(self) -> None:
        for kind in self.kinds:
            _require_among("relatedness", kind, RELATEDNESS)
        if len(self.kinds) > 1 and (len(self.kinds) > 2 or self.kinds.count(COOCCURRENCE) != 1):
            raise SettingsError(f"Only {COOCCURRENCE} and one Wikipedia measure combine, as in {COOCCURRENCE}+pmi_c.")
        _require_among("clustering", self.clustering, CLUSTERINGS)
        _require_among("preference", self.preference, tuple(PREFERENCES))
        _require_among("cluster-units", self.cluster_units, UNITS)
        _require_among("frequent-words", self.frequent_words, FREQUENT_WORDS)
        _require_among("variant", self.variant, VARIANTS)
        if type(self.window) is not int or not 2 <= self.window <= 10:
            raise SettingsError(f"window must be a whole number from 2 to 10, not {self.window!r}.")
        if type(self.seed) is not int or self.seed < 0:
            raise SettingsError(f"seed must be a whole number from 0 up, not {self.seed!r}.")
        if self.cluster_share > 1:
            raise SettingsError(f"cluster-share is a share of the terms, such as 2/3, not {self.cluster_share:g}.")

    @property
    def kinds(self) -> list[str]:
        return re.split(r"\s*[+,]\s*", str(self.relatedness))

    @property
    def measure(self) -> str | None:
        """Gives the kind of relatedness that comes from Wikipedia, if there is one."""
        return next((kind for kind in self.kinds if kind != COOCCURRENCE), None)


SETTINGS = (
    Setting(
        "relatedness",
        f"Of terms; or cooccurrence+MEASURE: {', '.join(RELATEDNESS)}.",
        f"{_WITH_WIKIPEDIA} with tables, or {COOCCURRENCE}",
    ),
    Setting("window", "Of co-occurrence, from 2 to 10 words.", Settings.window, "N", int),
    Setting("sigma", "Turns euc and ngd into similarities.", "their median", "X", float),
    Setting("clustering", f"The algorithm: {', '.join(CLUSTERINGS)}.", Settings.clustering),
    Setting("cluster_share", "Clusters, as a share of the terms.", "2/3", "SHARE"),
    Setting("preference", f"Of affinity propagation: {', '.join(PREFERENCES)}.", Settings.preference),
    Setting("cluster_units", f"What is clustered: {', '.join(UNITS)}.", Settings.cluster_units),
    Setting("frequent_words", f"For frequent single words: {', '.join(FREQUENT_WORDS)}.", Settings.frequent_words),
    Setting("seed", "Of the clustering's random numbers.", Settings.seed, "N", int),
    Setting("variant", "With our additions, or just as Liu et al. give it.", Settings.variant, "|".join(VARIANTS)),
)


def _require_among(name: str, value: Any, choices: Collection[str]) -> None:
    if value not in choices:
        raise SettingsError(f"There is no {name} {value!r}. Choose from {', '.join(choices)}.")


def _positive_number(name: str, value: Any) -> float:
    try:
        number = float(Fraction(value) if isinstance(value, str) and "/" in value else value)
    except (TypeError, ValueError, ArithmeticError):
        number = math.nan
    if not 0 < number < math.inf:
        raise SettingsError(f"{name.replace('_', '-')} must be a number above zero, not {value!r}.")
    return number
