"""The methods by name, each with its model and its own settings."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from kpe_spark.errors import SettingsError
from kpe_spark.languages import default_language
from kpe_spark.methods.common.model_files import UnknownToThisRelease, bundled_model, opened_model
from kpe_spark.methods.common.selection import Method
from kpe_spark.methods.exemplar import settings as exemplar_settings
from kpe_spark.methods.exemplar.method import Exemplar
from kpe_spark.methods.hulth import Hulth
from kpe_spark.methods.kim_kan import recipes
from kpe_spark.methods.kim_kan.method import KimKan
from kpe_spark.methods.kim_kan.recipes import SYSTEMS, Recipe
from kpe_spark.methods.ranker.method import Ranker
from kpe_spark.methods.ranker.model import STYLES, RankerModel
from kpe_spark.methods.ranker.training import untrained
from kpe_spark.methods.textrank import TextRank
from kpe_spark.methods.tfidf import Tfidf
from kpe_spark.store.locations import Location, PathLike
from kpe_spark.tables.ngram_table import NGRAM_COUNTS
from kpe_spark.tables.statistics import Statistics

TRAINABLE = ("ranker", *SYSTEMS, "hulth")
METHODS = (*TRAINABLE, "exemplar", "textrank", "tfidf")

_OWN_SETTINGS: dict[str, Collection[str]] = {
    **dict.fromkeys(SYSTEMS, recipes.SETTINGS),
    "exemplar": exemplar_settings.SETTINGS,
}


def load_method(
    name: str | None,
    model: PathLike | None,
    statistics: Statistics,
    settings: Mapping[str, Any],
    style: str | None = None,
) -> tuple[Method, dict[str, Any]]:
    """The method, and its name and settings for a manifest."""
    name, own = _named_model(name, model, settings, style)
    if name == "ranker":
        ranker = own if isinstance(own, Ranker) else Ranker(style or STYLES[0])
        return ranker, {"method": name, "style": ranker.model.style}
    if name in SYSTEMS:
        system = own if isinstance(own, KimKan) else KimKan.of(bundled_model(name))
        system = system.changed(**_given(settings))
        return system, system.recipe.settings()
    if name == "tfidf":
        only_counts = statistics.given(NGRAM_COUNTS) and not statistics.given("idf")
        return Tfidf((NGRAM_COUNTS if only_counts else "idf",)), {"method": name}
    if name == "exemplar":
        chosen = exemplar_settings.Settings.of(_given(settings), statistics.wikipedia is not None)
        return Exemplar.of(chosen, statistics.wikipedia), {"method": name} | asdict(chosen)
    if name == "textrank":
        return TextRank(), {"method": name}
    return own or Hulth.of(bundled_model(name)), {"method": name}


class ToTrain(NamedTuple):
    method: str
    table_kinds: tuple[str, ...]
    start: Recipe | RankerModel | None = None


def to_train(
    name: str | None,
    settings: Mapping[str, Any],
    style: str | None = None,
    model: PathLike | None = None,
    from_scratch: bool = False,
) -> ToTrain:
    name, own = _named_model(name, model, settings, style)
    if name not in TRAINABLE:
        raise SettingsError(f"Only {', '.join(TRAINABLE)} can be trained, not {name}.")
    if own and from_scratch:
        raise SettingsError("Give either --model, to start from it, or --from-scratch.")
    if name == "ranker":
        style = style or STYLES[0]
        ranker = own if isinstance(own, Ranker) else Ranker(style)
        return ToTrain(name, Ranker.table_kinds, untrained(style) if from_scratch else ranker.model)
    if own:
        raise SettingsError(f"Only a ranker can be trained onward from a model; {name} always starts from scratch.")
    if name == "hulth":
        return ToTrain(name, Hulth.table_kinds)
    recipe = SYSTEMS[name].changed(**_given(settings))
    return ToTrain(name, recipe.table_kinds, recipe)


def _named_model(
    name: str | None, model: PathLike | None, settings: Mapping[str, Any], style: str | None
) -> tuple[str, Method | None]:
    """The method meant and the user's model of it, once all that was given is found to agree."""
    own = None
    if model is not None:
        if name is not None and _checked(name, {}) not in TRAINABLE:
            raise SettingsError(f"Method {name} takes no model.")
        trained_for, own = _load_model(Location.of(model))
        if name not in (None, trained_for):
            raise SettingsError(f"The model in {model} is for the method {trained_for}, not {name}.")
        name = trained_for
    name = _checked(name, settings)
    if style not in (None, *STYLES):
        raise SettingsError(f"There is no style {style!r}. Choose from {', '.join(STYLES)}.")
    if isinstance(own, Ranker) and style not in (None, own.model.style):
        raise SettingsError(f"The model in {model} is of the style {own.model.style}, not {style}.")
    if name != "ranker" and style not in (None, STYLES[0]):
        raise SettingsError(f"Method {name} has no style '{style}'; that is for ranker.")
    return name, own


def _given(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {setting: value for setting, value in settings.items() if value is not None}


def _checked(name: str | None, settings: Mapping[str, Any]) -> str:
    """With no name, the first method that takes the settings given, or else the default."""
    given = _given(settings)
    if name is None:
        name = next((method for method, own in _OWN_SETTINGS.items() if given.keys() & set(own)), "ranker")
    if name not in METHODS:
        raise SettingsError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    for setting in sorted(given.keys() - set(_OWN_SETTINGS.get(name, ()))):
        takers = ", ".join(method for method, own in _OWN_SETTINGS.items() if setting in own)
        advice = f"; that is for {takers}" if takers else ""
        raise SettingsError(f"Method {name} has no setting '{setting.replace('_', '-')}'{advice}.")
    return name


def _load_model(folder: Location) -> tuple[str, Method]:
    with opened_model(folder, default_language()) as stored:
        name = stored.settings["method"]
        if name not in TRAINABLE:
            raise UnknownToThisRelease(f"the method {name}")
        if name == "ranker":
            return name, Ranker(RankerModel.of(stored))
        return name, Hulth.of(stored) if name == "hulth" else KimKan.of(stored)
