"""This package has any combination of Kim & Kan 2009's rules, features and classifiers, and the systems they name."""

from kpe_spark.methods.common.classifiers import CLASSIFIERS
from kpe_spark.methods.common.dropped import whole_runs
from kpe_spark.methods.common.entry import Entry, Explaining, Setting, Training
from kpe_spark.methods.common.model_files import bundled_model
from kpe_spark.methods.kim_kan.explanation import kim_kan_explainer, papers_rules
from kpe_spark.methods.kim_kan.method import KimKan, KimKanLearner
from kpe_spark.methods.kim_kan.recipes import SYSTEMS

_SETTINGS = (
    Setting("rules", "Candidate selection rules, such as 1,2,5,6.", metavar="LIST"),
    Setting("features", "Features by the paper's names, such as F1a,F2,F4.", metavar="LIST"),
    Setting("classifier", f"One of {', '.join(CLASSIFIERS)}."),
)


def _entry(name: str) -> Entry:
    return Entry(
        name=name,
        load=lambda given: (given.model or KimKan.of(bundled_model(name))).changed(**given.settings),
        explaining=Explaining(kim_kan_explainer, (papers_rules, whole_runs)),
        training=Training(
            lambda given: KimKanLearner(SYSTEMS[name].changed(**given.settings)), KimKan.of, features_version=1
        ),
        settings=_SETTINGS,
        family="Kim & Kan's methods",
    )


ENTRIES = tuple(map(_entry, SYSTEMS))
