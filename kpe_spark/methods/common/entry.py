"""An `Entry` tells the rest of the package all that it may know of one method."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from kpe_spark.methods.common.dropped import Check, Rule
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.model_files import StoredModel
from kpe_spark.methods.common.reasons import Explainer, Scored
from kpe_spark.methods.common.training import Learner
from kpe_spark.tables.statistics import Statistics


class Setting(NamedTuple):
    """A method's own setting becomes a keyword of `Extractor`, a key of `methodSettings` and a flag."""

    name: str
    help: str
    default: object = "the method's"  # as --help shows it
    metavar: str = "NAME"
    type: type = str  # of the flag's value


class Given(NamedTuple):
    """The user chose these for a method, and they are known to suit it."""

    settings: dict[str, Any]  # only those that were given
    style: str | None
    model: Any  # the user's own, as `Training.read_model` gave it; or None
    statistics: Statistics = Statistics()
    from_scratch: bool = False


class Explaining(NamedTuple):
    """`kpe show` explains a method through these functions. Each is given a document that the method has scored."""

    scores: Callable[[Scored, Any], Explainer]  # also takes the method
    checks: tuple[Check, ...] = ()  # the rules for its candidates, in order
    left_out: Callable[[Scored, Any, int], Rule] | None = None  # says why a candidate has the score LEFT_OUT
    overview: Callable[[Scored, Any], dict[str, Any]] | None = None  # gives further fields for --explain --json


class Training(NamedTuple):
    learner: Callable[[Given], Learner]
    read_model: Callable[[StoredModel], Method]
    # Models record the version. Raise it with any change to the method's candidates or to a feature's values.
    features_version: int
    onward: bool = False  # whether training can start from a model


class Entry(NamedTuple):
    name: str
    load: Callable[[Given], Method]
    explaining: Explaining
    training: Training | None = None
    settings: tuple[Setting, ...] = ()
    family: str | None = None  # heads the settings in --help, where several methods share them
    styles: Mapping[str, str] = MappingProxyType({})  # each has a description, and the first is the default
    calibrated: bool = False  # whether its scores are probabilities that suit every document
