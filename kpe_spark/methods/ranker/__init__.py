"""`ranker` gives each candidate a learned probability of being a keyphrase."""

from kpe_spark.methods.common.dropped import NOUN_PHRASE_CHECKS
from kpe_spark.methods.common.entry import Entry, Explaining, Given, Training
from kpe_spark.methods.ranker.explanation import ranker_explainer
from kpe_spark.methods.ranker.method import Ranker
from kpe_spark.methods.ranker.model import DEFAULT_STYLE, STYLES, RankerModel
from kpe_spark.methods.ranker.training import RankerLearner, untrained


def _load(given: Given) -> Ranker:
    return given.model or Ranker(given.style or DEFAULT_STYLE)


def _learner(given: Given) -> RankerLearner:
    return RankerLearner(untrained(given.style or DEFAULT_STYLE) if given.from_scratch else _load(given).model)


ENTRY = Entry(
    name="ranker",
    load=_load,
    explaining=Explaining(ranker_explainer, NOUN_PHRASE_CHECKS),
    training=Training(_learner, lambda stored: Ranker(RankerModel.of(stored)), features_version=1, onward=True),
    styles=STYLES,
    calibrated=True,
)
