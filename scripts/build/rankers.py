"""This module says what the two bundled rankers learn from, and how."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from kpe_spark.methods.ranker.fitting import Schedule
from kpe_spark.methods.ranker.model import RankerModel, bundled_ranker
from kpe_spark.methods.ranker.training import AFRESH, OWN, Plan, Source, train_ranker, untrained
from kpe_spark.tables.statistics import Statistics
from scripts.shared_data import ENGLISH, labelled, labelled_documents

Sources: TypeAlias = Mapping[str, Source]

# Chosen on dev data and by cross-validation. With this many documents they need less decay than a user's.
PLANS = {
    "phrases": Plan(AFRESH.first, replace(AFRESH.second, decay=0.35, members=2)),
    "tags": Plan(Schedule((24, 8), 3, 1000, decay=0.05), Schedule((96, 24), 8, 1000, decay=0.04, dropout=0.1)),
}


def tags_sources() -> Sources:
    return {
        "acm.train": Source(labelled_documents("acm.train")),
        "krapivin.train": Source(labelled_documents("krapivin.train"), weight=3),
    }


def phrases_sources() -> Sources:
    """DUC's articles share a few events, so a record of its labels would be one of those events."""
    weights = {"inspec.train": 1, "inspec.dev": 1, "semeval2010.train": 1.5}
    sources = {name: Source(labelled_documents(name), weight, counted=False) for name, weight in weights.items()}
    return sources | {"duc.train": Source(labelled_documents("duc.train"), weight=3, counted=False, recorded=False)}


def untrained_phrases() -> RankerModel:
    """What authors choose is evidence of what readers do."""
    tags = bundled_ranker("tags")
    return untrained("phrases", tags.keyphrase_counts, authors=tags.records[OWN])


def trained(sources: Sources, start: RankerModel) -> RankerModel:
    return train_ranker(list(sources.values()), start, Statistics(), ENGLISH, PLANS[start.style]).model


def news_folds() -> Iterator[tuple[RankerModel, list[dict[str, Any]]]]:
    """Yields, for each event of the DUC news, `phrases` as trained without that event, and the event's articles."""
    sources, rows = phrases_sources(), labelled("duc.train")
    news = sources["duc.train"]
    for event in sorted({row["event"] for row in rows}):
        others = [document for document, row in zip(news.documents, rows, strict=True) if row["event"] != event]
        model = trained({**sources, "duc.train": news._replace(documents=others)}, untrained_phrases())
        yield model, [row for row in rows if row["event"] == event]
