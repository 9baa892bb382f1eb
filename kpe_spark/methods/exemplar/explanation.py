"""This module shows the clusters of `exemplar`, and what they mean for a noun group."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, cast

import numpy as np

from kpe_spark.candidates.terms import number_terms
from kpe_spark.methods.common.dropped import Rule, whole_runs
from kpe_spark.methods.common.reasons import Explanation, Reason, Scored, listed, times
from kpe_spark.methods.exemplar.method import Exemplar, Judgement
from kpe_spark.methods.exemplar.settings import PAPER, TERMS
from kpe_spark.text.words import CONTENT


class Cluster(NamedTuple):
    exemplar: str | None  # none for one beyond the number wanted
    members: list[str]


def clusters_of(case: Scored, method: Exemplar) -> list[Cluster]:
    """Returns a document's clusters, the most salient first."""
    return _Clustered(case, method, method.judge(case.context)).clusters()


def exemplar_explainer(case: Scored, method: Exemplar) -> Callable[[int], Explanation]:
    return _Clustered(case, method, method.judge(case.context)).explain


def overview(case: Scored, method: Exemplar) -> dict[str, Any]:
    return {"clusters": [cluster._asdict() for cluster in clusters_of(case, method)]}


def noun_group_rules(case: Scored, first: int, length: int) -> Iterator[Rule]:
    return whole_runs(case, first, length, literal=cast(Exemplar, case.method).settings.variant == PAPER)


def left_out(case: Scored, method: Exemplar, candidate: int) -> Rule:
    if not method.judge(case.context).chosen[candidate]:
        return Rule("no-exemplar", "It holds no exemplar of a cluster.")
    reason = f"It is a single word that is frequent in {case.batch.language.name}."
    return Rule("frequent-word", f"{reason} --frequent-words keep keeps those.")


class _Clustered:
    def __init__(self, case: Scored, method: Exemplar, judged: Judgement) -> None:
        self.case, self.judged, self.by_terms = case, judged, method.settings.cluster_units == TERMS
        self.term = number_terms(case.batch, case.batch.role == CONTENT).of_token
        self.members: dict[int, list[int]] = {}  # by cluster
        self.cluster: dict[int, int] = {}  # of each term or noun group that was clustered
        self.exemplar: dict[int, int] = {}
        for points, found in judged.clusters.values():
            self.cluster = dict(zip(points.tolist(), found.label.tolist(), strict=True))
            self.exemplar = {self.cluster[unit]: unit for unit in points[found.exemplars].tolist()}
            for unit, cluster in self.cluster.items():
                self.members.setdefault(cluster, []).append(unit)
        terms, first = np.unique(self.term, return_index=True)
        self.first_token = first[terms >= 0]

    def name(self, unit: int) -> str:
        groups = self.case.context.candidates
        if self.by_terms:
            return self.case.written(self.first_token[unit])
        return self.case.written(groups.first[unit], groups.length[unit])

    def clusters(self) -> list[Cluster]:
        return [
            Cluster(self.name(self.exemplar[cluster]) if cluster in self.exemplar else None, [*map(self.name, units)])
            for cluster, units in self.members.items()
        ]

    def explain(self, candidate: int) -> Explanation:
        groups = self.case.context.candidates
        first, length = int(groups.first[candidate]), int(groups.length[candidate])
        units = dict.fromkeys(self.term[first : first + length].tolist()) if self.by_terms else [candidate]
        reasons = [Reason("cluster", self._part_of(unit)) for unit in units if self.members]
        if not self.judged.allowed[candidate]:
            reasons.append(
                Reason("frequent word", f"is a single word that is frequent in {self.case.batch.language.name}")
            )
        order = f"occurs {times(groups.count[candidate])}, first {self.case.place_of(first)}"
        return Explanation(None, None, [*reasons, Reason("order", order)])

    def _part_of(self, unit: int) -> str:
        name = f'"{self.name(unit)}"'
        if unit not in self.cluster:
            return f"{name} was not clustered"
        if (exemplar := self.exemplar.get(self.cluster[unit])) is None:
            return f"{name} is in a cluster beyond the number wanted"
        if exemplar != unit:
            return f'{name} is in the cluster of "{self.name(exemplar)}"'
        others = [f'"{self.name(other)}"' for other in self.members[self.cluster[unit]] if other != unit]
        shown = others[:3] + [f"{len(others) - 3:,} more"] * (len(others) > 3)
        return f"{name} is the exemplar of a cluster {f'with {listed(shown)}' if others else 'of its own'}"
