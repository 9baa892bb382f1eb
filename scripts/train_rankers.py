"""What the two bundled rankers learn from, and how."""

from collections.abc import Mapping
from typing import TypeAlias

from shared_data import labelled_documents

from kpe_spark.methods.ranker.fitting import Schedule
from kpe_spark.methods.ranker.model import RankerModel
from kpe_spark.methods.ranker.training import AFRESH, OWN, Plan, Source, train_ranker, untrained
from kpe_spark.tables.statistics import Statistics

Sources: TypeAlias = Mapping[str, Source]

TAGS_PLAN = Plan(Schedule((24, 8), 3, 1000, decay=0.05), Schedule((96, 24), 8, 1000, decay=0.04, dropout=0.1))


def tags_sources() -> Sources:
    return {
        "acm.train": Source(labelled_documents("acm.train")),
        "krapivin.train": Source(labelled_documents("krapivin.train"), weight=3),
    }


def phrases_sources() -> Sources:
    """DUC's articles share a few events, so a record of its labels would be one of those events."""
    names = ("inspec.train", "inspec.dev", "semeval2010.train")
    sources = {name: Source(labelled_documents(name), counted=False) for name in names}
    return sources | {"duc.train": Source(labelled_documents("duc.train"), weight=3, counted=False, recorded=False)}


def untrained_phrases(tags: RankerModel) -> RankerModel:
    """What authors choose is evidence of what readers do."""
    return untrained("phrases", tags.keyphrase_counts, authors=tags.records[OWN])


def trained(sources: Sources, start: RankerModel) -> RankerModel:
    plan = TAGS_PLAN if start.style == "tags" else AFRESH
    return train_ranker(list(sources.values()), start, Statistics(), plan).model
