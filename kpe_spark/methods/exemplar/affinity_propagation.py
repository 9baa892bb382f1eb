"""This is Frey and Dueck's affinity propagation, with the parameters of Liu et al.'s section 6.3.

scikit-learn's gives the same F1, but makes the method take about 7 times as long on abstracts, and twice as long on
papers. The tests hold this one to its results.
"""

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel

DAMPING, STEADY_ITERATIONS, MOST_ITERATIONS = 0.9, 100, 1000


def propagate(similarity: Array, iterations: int = MOST_ITERATIONS) -> tuple[Array, bool]:
    """Returns the points that stand as exemplars at the end, and whether they had settled.

    Preferences are on the diagonal.
    """
    messages = np.zeros((2, *similarity.shape))
    is_exemplar = np.zeros(len(similarity), np.bool_)
    settled = _pass_messages(similarity, messages[0], messages[1], np.empty(len(similarity)), iterations, is_exemplar)
    return np.flatnonzero(is_exemplar), settled


@kernel
def _pass_messages(s: Array, r: Array, a: Array, support: Array, iterations: int, is_exemplar: Array) -> bool:
    """Passes the messages. Similarity, responsibility and availability have the symbols of Frey and Dueck."""
    n, steady = len(s), 0
    for _ in range(iterations):
        support.fill(0)
        for i in range(n):
            best, greatest, second = 0, -np.inf, -np.inf
            for k in range(n):
                value = a[i, k] + s[i, k]
                if value > second:
                    if value > greatest:
                        best, greatest, second = k, value, greatest
                    else:
                        second = value
            for k in range(n):
                r[i, k] = DAMPING * r[i, k] + (1 - DAMPING) * (s[i, k] - (second if k == best else greatest))
                support[k] += r[i, k] if k == i else max(r[i, k], 0.0)
        steady += 1
        exemplars = 0
        for i in range(n):
            own = DAMPING * a[i, i] + (1 - DAMPING) * (support[i] - r[i, i])
            for k in range(n):
                a[i, k] = DAMPING * a[i, k] + (1 - DAMPING) * min(support[k] - max(r[i, k], 0.0), 0.0)
            a[i, i] = own
            if (own + r[i, i] > 0) != is_exemplar[i]:
                is_exemplar[i], steady = not is_exemplar[i], 1
            exemplars += is_exemplar[i]
        if steady >= STEADY_ITERATIONS and exemplars:
            return True
    return False
