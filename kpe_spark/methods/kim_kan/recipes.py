"""A recipe is a choice of rules, features and classifier. Each of the paper's systems is one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from kpe_spark.errors import SettingsError
from kpe_spark.features.scale import Scale
from kpe_spark.methods.common.classifiers import CLASSIFIERS, MAXENT, NAIVE_BAYES, WEIGHTING
from kpe_spark.methods.kim_kan.features import FEATURES, column_names
from kpe_spark.methods.kim_kan.rules import NOUN_PHRASE, PREPOSITIONAL, RULES

SETTINGS = ("rules", "features", "classifier")


@dataclass(frozen=True)
class Recipe:
    method: str
    rules: tuple[int, ...]
    features: tuple[str, ...]
    classifier: str

    def __post_init__(self) -> None:
        if self.classifier not in CLASSIFIERS:
            raise SettingsError(f"There is no classifier {self.classifier!r}. Choose from {', '.join(CLASSIFIERS)}.")
        if NOUN_PHRASE not in self.rules and PREPOSITIONAL not in self.rules:
            raise SettingsError("Only Rules 5 and 6 extract candidates, so the rules must include one of them.")
        if not self.features:
            raise SettingsError("At least one feature is needed.")
        categories = [name for name in self.features if FEATURES[name].scale is Scale.CATEGORY]
        if categories and self.classifier == WEIGHTING:
            raise SettingsError(f"{categories[0]} is a category, which only a classifier that learns can weigh.")

    def changed(self, rules: Any = None, features: Any = None, classifier: str | None = None) -> "Recipe":
        """Returns the recipe with these settings, which are lists or strings with commas, as a user gives them."""
        return replace(
            self,
            rules=self.rules if rules is None else _parse_rules(rules),
            features=self.features if features is None else _parse_features(features),
            classifier=self.classifier if classifier is None else classifier,
        )

    @property
    def scales(self) -> list[Scale]:
        """Gives the scale of each column."""
        return [FEATURES[name].scale for name in column_names(self.features)]

    @property
    def table_kinds(self) -> tuple[str, ...]:
        return tuple(sorted({kind for name in self.features if (kind := FEATURES[name].table)}))

    def settings(self) -> dict[str, Any]:
        lists = {"rules": list(self.rules), "features": list(self.features)}
        return {"method": self.method, **lists, "classifier": self.classifier}


def _items(given: Any) -> list[str]:
    text = " ".join(map(str, given)) if isinstance(given, Iterable) and not isinstance(given, str) else str(given)
    return re.findall(r"[^,\s]+", text)


def _parse_rules(given: Any) -> tuple[int, ...]:
    """Reads rules from items such as 5, Rule5 and 1-4."""
    rules: set[int] = set()
    for item in _items(given):
        if not (match := re.fullmatch(r"(?i:rule)?([1-6])(?:-([1-6]))?", item)) or match[1] > (match[2] or "6"):
            raise SettingsError(f"There is no rule {item!r}. Choose from 1 to 6, as in 1,2,5,6.")
        rules.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return tuple(sorted(rules))


def _parse_features(given: Any) -> tuple[str, ...]:
    """Reads features from items such as F1a, F9b-d, and F4 for all its variants. They come in the paper's order."""
    chosen: set[str] = set()
    for item in _items(given):
        names = []
        if match := re.fullmatch(r"f(\d+)(?:([a-z])(?:-([a-z]))?)?", item.lower()):
            variant = "[a-z]?" if not match[2] else f"[{match[2]}-{max(match[2], match[3] or '')}]"
            names = [name for name in FEATURES if re.fullmatch(f"F{match[1]}{variant}", name)]
        if not names:
            raise SettingsError(f"There is no feature {item!r}. Choose from {', '.join(FEATURES)}.")
        chosen.update(names)
    return tuple(name for name in FEATURES if name in chosen)


_BEST_FEATURES = "F1a F1c F2 F3 F4d F5 F6 F7b F9a F13"

SYSTEMS = {
    method: Recipe(method, RULES, _parse_features(features), classifier)
    for method, features, classifier in (
        ("kim-kan", _BEST_FEATURES, MAXENT),
        ("kim-kan-unsupervised", _BEST_FEATURES, WEIGHTING),
        ("kim-kan-baseline", "F1a F2 F3 F4", MAXENT),
        ("nguyen-kan", "F1a F2 F3 F10 F11 F12", MAXENT),
        ("kea", "F1a F2", NAIVE_BAYES),
    )
}
