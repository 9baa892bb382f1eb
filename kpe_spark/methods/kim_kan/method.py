"""This module joins a recipe to what it has learned, and learns that."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self, cast

import numpy as np

from kpe_spark.errors import SettingsError
from kpe_spark.features.context import Context
from kpe_spark.features.document_keys import DocumentKeys
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.classifiers import WEIGHTING, LogOdds, fit_classifier, simple_weighting
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.model_files import StoredModel, UnknownToThisRelease
from kpe_spark.methods.common.training import CandidateLearner, Labelled
from kpe_spark.methods.kim_kan.features import FEATURES, feature_matrix
from kpe_spark.methods.kim_kan.features.evidence import KEY_SECTIONS, Evidence
from kpe_spark.methods.kim_kan.recipes import SETTINGS, SYSTEMS, Recipe
from kpe_spark.methods.kim_kan.rules import RuleCandidates, select_candidates, with_alternations
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.batch import Batch
from kpe_spark.text.language import Language

_AUTO_TOP_K = 15  # the paper's longest list
_TIE_BREAK = 1e-6


@dataclass(frozen=True)
class KimKan(Method):
    recipe: Recipe
    section_weights: Array
    log_odds: LogOdds | None  # simple weighting has none

    @classmethod
    def of(cls, stored: StoredModel) -> "KimKan":
        settings, arrays = stored
        if unknown := sorted(set(settings["features"]) - set(FEATURES)):
            raise UnknownToThisRelease(f"the feature {unknown[0]}")
        recipe = SYSTEMS[settings["method"]].changed(*(settings[name] for name in SETTINGS))
        section_weights = arrays["section_weights"].reshape(len(KEY_SECTIONS))
        return cls(
            recipe, section_weights, None if recipe.classifier == WEIGHTING else LogOdds.of(arrays, recipe.scales)
        )

    def stored(self) -> StoredModel:
        arrays = {"section_weights": self.section_weights} | (self.log_odds.arrays() if self.log_odds else {})
        return StoredModel(self.recipe.settings(), arrays)

    def changed(self, **settings: Any) -> "KimKan":
        """Any model can score other rules' candidates, but only simple weighting can take other features."""
        recipe = self.recipe.changed(**settings)
        if recipe.classifier == WEIGHTING:
            return replace(self, recipe=recipe, log_odds=None)
        if replace(recipe, rules=self.recipe.rules) != self.recipe:
            raise SettingsError(
                f"The {recipe.method} model is {self.recipe.classifier} over {','.join(self.recipe.features)}. "
                f"For others, make a model with kpe train, or choose the classifier {WEIGHTING}, which needs none."
            )
        return replace(self, recipe=recipe)

    @property
    def table_kinds(self) -> tuple[str, ...]:
        return self.recipe.table_kinds

    def recorded_settings(self) -> dict[str, Any]:
        return self.recipe.settings()

    def equivalent_keys(self, keys: Iterable[str], language: Language) -> set[str]:
        return with_alternations(keys, self.recipe.rules, language.lexicon)

    def candidates(self, batch: Batch, stop_keys: frozenset[str]) -> RuleCandidates:
        return select_candidates(batch, self.recipe.rules, stop_keys)

    def evidence(self, context: Context) -> Evidence:
        candidates = cast(RuleCandidates, context.candidates)
        return Evidence(context.batch, candidates, context.statistics, self.section_weights)

    def score(self, context: Context) -> Array:
        evidence = self.evidence(context)
        features = feature_matrix(evidence, self.recipe.features)
        if self.log_odds is None:
            return simple_weighting(features, self.recipe.scales, context.candidates.offsets)
        # Bins make many scores equal. KEA then prefers the greater TF*IDF.
        tie_break = np.log(features[0] if self.recipe.features[0] == "F1a" else evidence.tf, dtype=np.float64)
        return 1 / (1 + np.exp(-self.log_odds(features) - _TIE_BREAK * tie_break))

    def cut(self, ranked_scores: Array) -> int:
        return min(len(ranked_scores), _AUTO_TOP_K)


@dataclass(frozen=True)
class KimKanLearner(CandidateLearner):
    recipe: Recipe
    section_weights: Array = field(default_factory=lambda: np.zeros(len(KEY_SECTIONS)))
    tally_size = len(KEY_SECTIONS) + 1

    @property
    def table_kinds(self) -> tuple[str, ...]:
        return self.recipe.table_kinds

    def tally(self, batch: Batch, gold: list[set[str]]) -> Array:
        """Counts the keyphrases that are found in each key section, and last those that are found anywhere."""
        candidates, label = _labelled_candidates(batch, gold, self.recipe.rules)
        in_section = Evidence(batch, candidates, Statistics(), self.section_weights).in_section
        return np.append(in_section[:, label].sum(axis=1), label.sum())

    def with_tally(self, total: Array) -> Self:
        """F4d weighs each key section by the portion of the keyphrases that is found there."""
        return replace(self, section_weights=total[:-1] / max(total[-1], 1))

    def describe(self, batch: Batch, gold: list[set[str]], statistics: Statistics) -> Labelled:
        candidates, label = _labelled_candidates(batch, gold, self.recipe.rules)
        evidence = Evidence(batch, candidates, statistics, self.section_weights)
        return Labelled(candidates, feature_matrix(evidence, self.recipe.features), label)

    def fit(self, features: Array, label: Array) -> KimKan:
        recipe = self.recipe
        if recipe.classifier == WEIGHTING:
            return KimKan(recipe, self.section_weights, None)
        return KimKan(recipe, self.section_weights, fit_classifier(recipe.classifier, features.T, label, recipe.scales))


def _labelled_candidates(batch: Batch, gold: list[set[str]], rules: tuple[int, ...]) -> tuple[RuleCandidates, Array]:
    candidates = select_candidates(batch, rules)
    keys = DocumentKeys.of([with_alternations(keys, rules, batch.language.lexicon) for keys in gold])
    return candidates, keys.has(candidates.key_hash, candidates.document)
