"""This k-means works on the points' dot products, which is quick where they have nearly as many dimensions as points.

scikit-learn's `KMeans` gives the same F1, but makes `--clustering spectral` take at least 2.5 times as long, on
abstracts and on papers. The tests hold this one to its results.
"""

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel

_ITERATIONS = 100
TOLERANCE = 1e-9  # distances closer than this are a tie, whatever rounding did to them


def k_means(points: Array, clusters: int, seed: int) -> tuple[Array, Array]:
    """Returns each point's cluster, and its squared distance from the centroid.

    Equal points may leave clusters unused.
    """
    gram = points @ points.T
    seeds = np.empty(clusters, np.int64)
    found = _spread_seeds(gram, np.random.default_rng(seed).random(clusters), np.full(len(gram), np.inf), seeds)
    return lloyd(gram, seeds[:found])


def lloyd(gram: Array, seeds: Array) -> tuple[Array, Array]:
    label, distance = np.full(len(gram), -1), np.zeros(len(gram))
    label[seeds] = np.arange(len(seeds))
    _lloyd(gram, np.empty((len(seeds), len(gram))), np.empty((2, len(seeds))), label, distance)
    return label, distance


@kernel
def _spread_seeds(gram: Array, draws: Array, nearest: Array, seeds: Array) -> int:
    """Draws each seed with a chance that follows its squared distance from the nearest so far, as k-means++ does."""
    seed = int(draws[0] * len(gram))
    for count in range(len(seeds)):
        seeds[count] = seed
        total = 0.0
        for point in range(len(gram)):
            distance = gram[point, point] + gram[seed, seed] - 2 * gram[seed, point]
            nearest[point] = min(nearest[point], distance if distance > TOLERANCE else 0.0)
            total += nearest[point]
        if total == 0 or count + 1 == len(seeds):
            return count + 1
        remaining = draws[count + 1] * total
        for point in range(len(gram)):
            if nearest[point] > 0 and remaining >= 0:
                seed = point
                remaining -= nearest[point]
    return 0


@kernel
def _lloyd(gram: Array, dots: Array, totals: Array, label: Array, distance: Array) -> None:
    """`dots[c, i]` is point i times the sum of cluster c, and `squares[c]` that sum times itself."""
    sizes, squares = totals[0], totals[1]
    for _ in range(_ITERATIONS):
        dots.fill(0)
        totals.fill(0)
        for point in range(len(gram)):
            if label[point] >= 0:
                sizes[label[point]] += 1
                for other in range(len(gram)):
                    dots[label[point], other] += gram[point, other]
        for point in range(len(gram)):
            if label[point] >= 0:
                squares[label[point]] += dots[label[point], point]
        moved = False
        for point in range(len(gram)):
            best, least = -1, np.inf
            for cluster in range(len(sizes)):
                if sizes[cluster]:
                    size = sizes[cluster]
                    found = gram[point, point] - 2 * dots[cluster, point] / size + squares[cluster] / size**2
                    if found < least - TOLERANCE:
                        best, least = cluster, found
            moved |= best != label[point]
            label[point], distance[point] = best, least
        if not moved:
            return
