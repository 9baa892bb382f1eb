"""This module cuts a feature's range into bins. A cut is a float32, and is the least value of its bin."""

import numpy as np

from kpe_spark.kernels.arrays import Array, offsets_of

_QUANTILES = 10


def decile_cuts(values: Array, label: Array) -> Array:
    """Puts a tenth of the positive examples in each bin, or gives each value a bin if there are no more than ten."""
    levels = np.unique(values)
    if len(levels) <= _QUANTILES:
        return levels[1:].astype(np.float32)
    cuts = np.unique(np.quantile(values[label], np.arange(1, _QUANTILES) / _QUANTILES, method="inverted_cdf"))
    return cuts[cuts > levels[0]].astype(np.float32)


def entropy_cuts(values: Array, label: Array) -> Array:
    """Splits where entropy falls most, as KEA does, for as long as that shortens the description of the labels."""
    levels, level = np.unique(values, return_inverse=True)
    sizes, positives = offsets_of(np.bincount(level)), offsets_of(np.bincount(level[label], minlength=len(levels)))
    cuts, stretches = [], [(0, len(levels))]
    while stretches:
        start, end = stretches.pop()
        if end - start > 1:
            below = (counts[start + 1 : end + 1] - counts[start] for counts in (sizes, positives))
            if (best := _best_split(*below)) is not None:
                cuts.append(start + 1 + best)
                stretches += [(start, cuts[-1]), (cuts[-1], end)]
    return levels[sorted(cuts)].astype(np.float32)


def _best_split(sizes: Array, positives: Array) -> int | None:
    """Returns the last level of the left side, if a split is worth making.

    Both arrays are running totals over the levels.
    """
    n = sizes[-1]
    left_entropy, right_entropy = _entropy(sizes, positives), _entropy(n - sizes, positives[-1] - positives)
    after = (sizes * left_entropy + (n - sizes) * right_entropy)[:-1] / n
    best = int(np.argmin(after))

    # Fayyad and Irani's criterion, for two classes. A side with only one class has no entropy.
    before = left_entropy[-1]
    delta = np.log2(3**2 - 2) - 2 * (before - left_entropy[best] - right_entropy[best])
    return best if before - after[best] > (np.log2(n - 1) + delta) / n else None


def _entropy(sizes: Array, positives: Array) -> Array:
    shares = np.array([positives, sizes - positives]) / np.maximum(sizes, 1)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=0)
