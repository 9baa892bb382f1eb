"""`hulth` is the best setting of Hulth 2003, which Liu et al. compare their method with."""

from kpe_spark.methods.common.dropped import shape, whole_runs
from kpe_spark.methods.common.entry import Entry, Explaining, Training
from kpe_spark.methods.common.model_files import bundled_model
from kpe_spark.methods.hulth.explanation import hulth_explainer
from kpe_spark.methods.hulth.method import MAX_WORDS, Hulth, HulthLearner
from kpe_spark.text.words import PREPOSITION

ENTRY = Entry(
    name="hulth",
    load=lambda given: given.model or Hulth.of(bundled_model("hulth")),
    explaining=Explaining(hulth_explainer, (shape(MAX_WORDS, PREPOSITION), whole_runs)),
    training=Training(lambda _: HulthLearner(), Hulth.of, features_version=1),
)
