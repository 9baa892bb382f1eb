"""These are Liu et al.'s formulas 1 to 6, in their symbols, over arrays of pairs.

N is the number of articles and T of terms in them; p counts articles and t occurrences. A count of zero gives a PMI of
minus infinity and an infinite NGD.
"""

import numpy as np

from kpe_spark.kernels.arrays import Array


def cos(dot: Array, norm_i: Array, norm_j: Array) -> Array:
    return np.minimum(np.divide(dot, norm_i * norm_j, out=np.zeros(len(dot)), where=dot > 0), 1)


def euc(dot: Array, norm_i: Array, norm_j: Array) -> Array:
    return np.sqrt(np.maximum(norm_i**2 + norm_j**2 - 2 * dot, 0))


def pmi_p(N: int, p_ij: Array, p_i: Array, p_j: Array) -> Array:
    return _log2_ratio(N * p_ij, p_i * p_j)


def pmi_t(T: int, t_ij: Array, t_i: Array, t_j: Array) -> Array:
    return _log2_ratio(T * t_ij, t_i * t_j)


def pmi_c(N: int, pt_ij: Array, p_i: Array, p_j: Array) -> Array:
    return _log2_ratio(N * pt_ij, p_i * p_j)


def ngd(N: int, p_ij: Array, p_i: Array, p_j: Array) -> Array:
    """Two terms that are both in every article are at distance zero."""
    above = -_log2_ratio(p_ij, np.maximum(p_i, p_j))
    below = -_log2_ratio(np.minimum(p_i, p_j), np.full(len(p_ij), N))
    return np.divide(above, below, out=np.where(p_ij > 0, 0, np.inf), where=(p_ij > 0) & (below > 0))


def _log2_ratio(above: Array, below: Array) -> Array:
    seen = above > 0
    return np.log2(above / np.where(seen, below, 1), out=np.full(len(above), -np.inf), where=seen)
