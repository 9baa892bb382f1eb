"""`exemplar` returns the noun groups that hold an exemplar term, less the frequent single words."""

from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from kpe_spark.candidates.noun_groups import noun_groups
from kpe_spark.candidates.phrases import Candidates
from kpe_spark.candidates.terms import number_terms
from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array, group_maxima, offsets_of, owners, ranges
from kpe_spark.methods.common.method import Method
from kpe_spark.methods.common.selection import LEFT_OUT
from kpe_spark.methods.exemplar import affinity, clustering
from kpe_spark.methods.exemplar import settings as choices
from kpe_spark.methods.exemplar.clustering import Clusters
from kpe_spark.methods.exemplar.settings import Settings
from kpe_spark.tables.wikipedia import WIKIPEDIA, FrequentWords, Wikipedia, WikipediaFolder, bundled_frequent_words
from kpe_spark.text.batch import Batch
from kpe_spark.text.words import CONTENT, NOT_A_WORD, POSSESSIVE

MAX_CLUSTERED = 2000  # memory grows with its square, and time with up to its cube
CAPPED = f"only the {MAX_CLUSTERED:,} most salient terms or noun groups were clustered"
NOT_CONVERGED = "affinity propagation did not converge"

# Of the order of results, which the paper leaves open. Chosen on train and dev.
_COMMONEST_RATE, _HEAD_START = 10_000, 10


class Judgement(NamedTuple):
    """This says what became of each noun group of a batch."""

    scores: Array
    chosen: Array  # it holds, or is, an exemplar
    allowed: Array  # by the filter of frequent words
    clusters: dict[int, tuple[Array, Clusters]]  # by document: which of its terms or groups each point is


@dataclass(frozen=True)
class Exemplar(Method):
    settings: Settings
    wikipedia: Wikipedia | None = None
    own_frequent_words: FrequentWords | None = None
    table_kinds = (WIKIPEDIA,)

    @classmethod
    def of(cls, settings: Settings, folder: WikipediaFolder | None) -> "Exemplar":
        if folder is None:
            return cls(settings)
        measure = None if settings.clustering == choices.NO_CLUSTERING else settings.measure
        return cls(settings, folder.load(measure) if measure else None, folder.frequent_words())

    def recorded_settings(self) -> dict[str, Any]:
        variant = None if self.settings.variant == choices.EXTENDED else self.settings.variant
        return asdict(self.settings) | {"variant": variant}

    def candidates(self, batch: Batch, stop_keys: frozenset[str]) -> Candidates:
        return noun_groups(batch, stop_keys, literal=self.settings.variant == choices.PAPER)

    def score(self, context: Context) -> Array:
        return self.judge(context).scores

    def judge(self, context: Context) -> Judgement:
        batch, groups, settings = context.batch, context.candidates, self.settings
        frequent_words = self.own_frequent_words or bundled_frequent_words(batch.language.background.frequent_words)
        terms = number_terms(batch, batch.role == CONTENT)
        rate = frequent_words.rate(terms.key_hash)
        salience = np.sqrt(terms.tf) * np.log1p(_COMMONEST_RATE / rate)

        member_offsets = offsets_of(groups.length.astype(np.int64))
        member = terms.of_token[ranges(groups.first, np.diff(member_offsets))]
        place = groups.first - batch.token_offsets[groups.document]
        scores = np.bincount(owners(member_offsets), salience[member]) * np.sqrt(groups.count / (place + _HEAD_START))
        excess = np.where(groups.length == 1, rate[terms.of_token[groups.first]] / frequent_words.threshold, 1)
        if settings.frequent_words == choices.WEIGHT:
            scores /= np.sqrt(excess)
        allowed = (excess == 1) | (settings.frequent_words != choices.FILTER)

        chosen = np.full(len(groups), settings.clustering == choices.NO_CLUSTERING)
        clusters = {}
        with _blas().limit(limits=1):  # threads would change the last digits, and through them the clusters
            for document in np.unique(groups.document[~chosen]).tolist():
                start, end = terms.offsets[document : document + 2]
                tokens, own = (slice(*at[document : document + 2]) for at in (batch.token_offsets, groups.offsets))
                is_word = ~np.isin(batch.role[tokens], (NOT_A_WORD, POSSESSIVE))
                offsets = member_offsets[own.start : own.stop + 1]
                chosen[own], clusters[document], warnings = self._choose(
                    _Document(
                        np.maximum(terms.of_token[tokens][is_word] - start, -1),
                        terms.key_hash[start:end],
                        salience[start:end],
                        member[offsets[0] : offsets[-1]] - start,
                        owners(offsets),
                        np.where(allowed[own], scores[own], 0),
                    )
                )
                context.warnings.extend((document, warning) for warning in warnings)

        if settings.variant == choices.PAPER:
            stands = chosen & allowed
        else:  # where no group meets both conditions, the next best stand, so that a text with a noun has a result
            grade = 2 * chosen + allowed
            stands = grade == group_maxima(grade, groups.offsets)
        return Judgement(np.where(stands, scores, LEFT_OUT), chosen, allowed, clusters)

    def cut(self, ranked_scores: Array) -> int:
        return len(ranked_scores)

    def _choose(self, document: "_Document") -> tuple[Array, tuple[Array, Clusters], list[str]]:
        """Returns whether each noun group holds or is an exemplar, the points with their clusters, and any warnings."""
        terms, capped = _most_salient(document.salience)
        point = np.full(len(document.salience) + 1, -1)  # the last is for words that are no terms
        point[terms] = np.arange(len(terms))
        related = self._affinity(point[document.term_of_word], document.key_hash[terms])
        chosen = np.zeros(len(document.group_score), np.bool_)

        if self.settings.cluster_units == choices.TERMS:
            points, found = terms, self._clusters(related)
            chosen[document.member_of[np.isin(point[document.member], found.exemplars)]] = True
        else:
            groups, groups_capped = _most_salient(document.group_score)
            row = np.full(len(chosen), -1)
            row[groups] = np.arange(len(groups))
            membership = np.zeros((len(groups) + 1, len(terms) + 1))
            membership[row[document.member_of], point[document.member]] = 1
            points, found = groups, self._clusters(affinity.of_groups(related, membership[:-1, :-1]))
            chosen[groups[found.exemplars]], capped = True, capped or groups_capped
        return chosen, (points, found), [CAPPED] * capped + [NOT_CONVERGED] * (not found.converged)

    def _affinity(self, term_of_word: Array, key_hash: Array) -> Array:
        settings, matrices = self.settings, []
        if choices.COOCCURRENCE in settings.kinds:
            matrices.append(affinity.cooccurrence(term_of_word, len(key_hash), settings.window))
        if self.wikipedia and settings.measure:
            matrices.append(affinity.by_wikipedia(self.wikipedia, settings.measure, key_hash, settings.sigma))
        return np.mean(matrices, axis=0)

    def _clusters(self, related: Array) -> Clusters:
        settings = self.settings
        if not related.any():
            return Clusters.each_alone(len(related))
        if settings.clustering == choices.AFFINITY_PROPAGATION:
            return clustering.affinity_propagation(related, settings.preference, settings.seed)
        wanted = max(round(settings.cluster_share * len(related)), 1)
        clusters = clustering.at_least_components(related, wanted)
        if settings.clustering == choices.SPECTRAL:
            found = clustering.spectral(related, clusters, settings.seed)
        else:
            found = clustering.hierarchical(related, clusters)
        return found._replace(exemplars=found.exemplars[:wanted])


@dataclass(frozen=True)
class _Document:
    """A document's terms and noun groups are numbered from 0 here."""

    term_of_word: Array
    key_hash: Array  # for each term
    salience: Array
    member: Array  # the terms of one group after another
    member_of: Array
    group_score: Array  # 0 for a group that the filter drops


def _most_salient(salience: Array) -> tuple[Array, bool]:
    """Returns the places of the values above zero, best first, and whether the cap left any out."""
    order = np.argsort(-salience, kind="stable")[: np.count_nonzero(salience)]
    return order[:MAX_CLUSTERED], len(order) > MAX_CLUSTERED


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")
