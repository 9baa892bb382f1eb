"""This module checks what a user chose against the registry, and loads the method or its learner."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kpe_spark.errors import SettingsError
from kpe_spark.methods.common.entry import Entry, Given
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.model_files import UnknownToThisRelease, opened_model
from kpe_spark.methods.common.provenance import as_trained, provenance
from kpe_spark.methods.common.training import Learner
from kpe_spark.methods.registry import DEFAULT_METHOD, METHODS, styles, trainable
from kpe_spark.store.locations import Location, PathLike
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.language import Language

_STYLE_OF_ANY_METHOD = "phrases"  # released programs may name it beside a method that has no styles


@dataclass(frozen=True, kw_only=True)
class MethodChoice:
    """A user names a method by any of these. None stands for a value that was not given."""

    method: str | None = None
    style: str | None = None
    model: PathLike | None = None
    method_settings: Mapping[str, Any] = field(default_factory=dict)


class Loaded(NamedTuple):
    entry: Entry
    method: Method
    language: Language  # as the user's model saw it, if there is one


class ToTrain(NamedTuple):
    entry: Entry
    learner: Learner
    language: Language
    provenance: dict[str, Any]


def load_method(choice: MethodChoice, statistics: Statistics, language: Language) -> Loaded:
    entry, given, language = _resolved(choice, language)
    return Loaded(entry, entry.load(given._replace(statistics=statistics)), language)


def to_train(choice: MethodChoice, language: Language, from_scratch: bool = False) -> ToTrain:
    entry, given, language = _resolved(choice, language)
    if not entry.training:
        raise SettingsError(f"Only {', '.join(trainable())} can be trained, not {entry.name}.")
    if given.model and from_scratch:
        raise SettingsError("Give either --model, to start from it, or --from-scratch.")
    if given.model and not entry.training.onward:
        able = " or ".join(name for name, other in METHODS.items() if other.training and other.training.onward)
        raise SettingsError(
            f"Only a {able} can be trained onward from a model; {entry.name} always starts from scratch."
        )
    learner = entry.training.learner(given._replace(from_scratch=from_scratch))
    return ToTrain(entry, learner, language, provenance(language, learner.table_kinds, entry.training.features_version))


def _resolved(choice: MethodChoice, language: Language) -> tuple[Entry, Given, Language]:
    """Returns the method that is meant, once all that was given is found to agree."""
    name, style, own = choice.method, choice.style, None
    settings = {setting: value for setting, value in choice.method_settings.items() if value is not None}
    if choice.model is not None:
        if name is not None and not _entry(name, {}).training:
            raise SettingsError(f"Method {name} takes no model.")
        trained_for, own, language = _users_model(Location.of(choice.model), language)
        if name not in (None, trained_for.name):
            raise SettingsError(f"The model in {choice.model} is for the method {trained_for.name}, not {name}.")
        name = trained_for.name
    entry = _entry(name, settings)
    if style not in (None, *styles()):
        raise SettingsError(f"There is no style {style!r}. Choose from {', '.join(styles())}.")
    if own and entry.styles and style not in (None, trained_style := own.recorded_settings()["style"]):
        raise SettingsError(f"The model in {choice.model} is of the style {trained_style}, not {style}.")
    if style not in (None, *(entry.styles or [_STYLE_OF_ANY_METHOD])):
        takers = ", ".join(other.name for other in METHODS.values() if style in other.styles)
        raise SettingsError(f"Method {entry.name} has no style '{style}'; that is for {takers}.")
    return entry, Given(settings, style, own), language


def _entry(name: str | None, settings: Mapping[str, Any]) -> Entry:
    """With no name, returns the first method that takes one of the settings, or else the default."""
    takes = {method: {setting.name for setting in entry.settings} for method, entry in METHODS.items()}
    if name is None:
        name = next((method for method, own in takes.items() if own & settings.keys()), DEFAULT_METHOD)
    if not isinstance(name, str) or name not in METHODS:
        raise SettingsError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    for setting in sorted(settings.keys() - takes[name]):
        takers = ", ".join(method for method, own in takes.items() if setting in own)
        advice = f"; that is for {takers}" if takers else ""
        raise SettingsError(f"Method {name} has no setting '{setting.replace('_', '-')}'{advice}.")
    return METHODS[name]


def _users_model(folder: Location, language: Language) -> tuple[Entry, Method, Language]:
    with opened_model(folder) as (stored, fingerprints):
        entry = METHODS.get(stored.settings["method"])
        if not entry or not entry.training:
            raise UnknownToThisRelease(f"the method {stored.settings['method']}")
        language = as_trained(language, fingerprints, entry.training.features_version, folder)
        return entry, entry.training.read_model(stored), language
