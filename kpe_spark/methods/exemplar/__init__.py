"""`exemplar` is Liu et al. 2009. It clusters a document's terms, and keeps the noun groups that hold an exemplar."""

from kpe_spark.methods.common.entry import Entry, Explaining, Given
from kpe_spark.methods.exemplar.explanation import exemplar_explainer, left_out, noun_group_rules, overview
from kpe_spark.methods.exemplar.method import Exemplar
from kpe_spark.methods.exemplar.settings import SETTINGS, Settings


def _load(given: Given) -> Exemplar:
    tables = given.statistics.wikipedia
    return Exemplar.of(Settings.of(given.settings, tables is not None), tables)


ENTRY = Entry(
    name="exemplar",
    load=_load,
    explaining=Explaining(exemplar_explainer, (noun_group_rules,), left_out, overview),
    settings=SETTINGS,
)
