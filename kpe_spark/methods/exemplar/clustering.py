"""Sections 6 and 7 go from a symmetric matrix of affinities, none negative, to the exemplar of each cluster.

Points come in order of salience. A tie for exemplar, as in every cluster of two, goes to the earlier.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.exemplar.affinity_propagation import propagate
from kpe_spark.methods.exemplar.k_means import TOLERANCE, k_means

PREFERENCES: dict[str, Callable[[Array], Any]] = {"max": np.max, "mean": np.mean, "median": np.median, "min": np.min}


class Clusters(NamedTuple):
    exemplars: Array
    label: Array  # for each point, its cluster
    converged: bool = True

    @classmethod
    def each_alone(cls, points: int, converged: bool = True) -> "Clusters":
        return cls(np.arange(points), np.arange(points), converged)


# SciPy is imported late because it takes a while, and other methods never need it.
def at_least_components(affinity: Array, clusters: int) -> int:
    """Returns no fewer clusters than the graph has components, as nothing says which of those to join."""
    from scipy.sparse.csgraph import connected_components

    if len(affinity) - np.count_nonzero(affinity, axis=1).max() <= clusters:  # as many components as there can be
        return clusters
    return max(clusters, int(connected_components(affinity > 0, directed=False)[0]))


def hierarchical(affinity: Array, clusters: int) -> Clusters:
    """Clusters by average linkage. An exemplar has the greatest affinity with the rest of its cluster."""
    from scipy.cluster.hierarchy import linkage

    n = len(affinity)
    merges = linkage(affinity.max() - affinity[np.triu_indices(n, 1)], "average")[: n - clusters, :2].astype(np.int64)
    # Cut after a number of merges, not at a height, where ties would leave fewer clusters than were asked for.
    label = np.arange(n + len(merges))
    for step in reversed(range(len(merges))):
        label[merges[step]] = label[n + step]
    return Clusters(_medoids(affinity, label[:n]), label[:n])


def spectral(affinity: Array, clusters: int, seed: int) -> Clusters:
    """Clusters by Ng, Jordan and Weiss's method, with an SVD. An exemplar is the point nearest to its cluster's
    centroid.
    """
    label, distance = k_means(spectral_embedding(affinity, clusters), clusters, seed)
    return Clusters(_best_in_each(label, distance), label)


def spectral_embedding(affinity: Array, dimensions: int) -> Array:
    # A loop makes a point with no neighbour a component of its own.
    affinity = affinity + np.diag(~affinity.any(axis=1))
    scale = 1 / np.sqrt(affinity.sum(axis=1))
    normalised = affinity * scale[:, None] * scale  # in this order, as the product of two scales may overflow
    # With the identity added no eigenvalue is negative, so the leading singular vectors are the leading eigenvectors.
    vectors = np.linalg.svd(normalised + np.eye(len(affinity)), hermitian=True).U
    lengths = np.linalg.norm(vectors[:, :dimensions], axis=1, keepdims=True)
    return vectors[:, :dimensions] / np.maximum(lengths, TOLERANCE)


def affinity_propagation(affinity: Array, preference: str, seed: int) -> Clusters:
    """If the messages do not converge, the last iteration's exemplars stand."""
    n = len(affinity)
    between = affinity[np.triu_indices(n, 1)]
    if between.min() == between.max():  # nothing tells the points apart
        return Clusters.each_alone(n)
    similarity = affinity + np.eye(n) * PREFERENCES[preference](between)
    # Equal similarities would make the messages swing.
    similarity += 1e-9 * between.max() * np.random.default_rng(seed).standard_normal((n, n))
    centres, settled = propagate(similarity)
    if not len(centres):
        return Clusters.each_alone(n, converged=False)
    label = similarity[:, centres].argmax(axis=1)
    label[centres] = np.arange(len(centres))
    return Clusters(_medoids(affinity, label), label, settled)


def _medoids(affinity: Array, label: Array) -> Array:
    return _best_in_each(label, -(affinity * (label[:, None] == label)).sum(axis=1) / max(affinity.max(), TOLERANCE))


def _best_in_each(label: Array, cost: Array) -> Array:
    least = np.full(label.max() + 1, np.inf)
    np.minimum.at(least, label, cost)
    best = np.flatnonzero(cost <= least[label] + TOLERANCE)
    return np.sort(best[np.unique(label[best], return_index=True)[1]])
