"""This module gives the reasons behind the ranker's scores."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from kpe_spark.methods.common.reasons import LOG_ODDS, Explanation, Reason, Scored
from kpe_spark.methods.ranker.attribution import both_passes, integrated_gradients, network
from kpe_spark.methods.ranker.features.familiarity import KeyphraseCounts
from kpe_spark.methods.ranker.method import Ranker
from kpe_spark.methods.ranker.topics import TOPICS, Facts, topic_of


def ranker_explainer(case: Scored, method: Ranker) -> Callable[[int], Explanation]:
    model = method.model
    known = KeyphraseCounts(model.keyphrase_counts)
    first, (_, shortlist, second) = model.first_features(case.context, known), model.first_pass(case.context, known)
    first_names, second_names = ([name for name in features.names if name] for features in (first, second))
    first_rows, second_rows = first.matrix(first_names), second.matrix(second_names)
    # Only the shortlist has the second pass's own features.
    average = dict(zip(second_names, second_rows.mean(axis=0, dtype=np.float64), strict=True))
    average |= dict(zip(first_names, first_rows.mean(axis=0, dtype=np.float64), strict=True))
    place = {candidate: place for place, candidate in enumerate(shortlist.chosen.tolist())}

    def explain(candidate: int) -> Explanation:
        if candidate in place:
            values = dict(zip(second_names, second_rows[place[candidate]].tolist(), strict=True))
            inputs, function = both_passes(model)
        else:
            values = dict(zip(first_names, first_rows[candidate].tolist(), strict=True))
            inputs, function = list(model.first.features), partial(network, model.first.layers)
        start, end = (np.array([row[name] for name in inputs]) for row in (average, values))
        base, shares = integrated_gradients(function, start, end)
        effects: dict[str, float] = defaultdict(float)
        for name, share in zip(inputs, shares.tolist(), strict=True):
            effects[topic_of(name)] += share
        facts = Facts(case, shortlist, candidate, values)
        reasons = [Reason(topic, TOPICS[topic][1](facts), effect) for topic, effect in effects.items()]
        return Explanation(LOG_ODDS, base, reasons)

    return explain
