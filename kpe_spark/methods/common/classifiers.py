"""This module holds Naive Bayes and maximum entropy over discretised features, and simple weighting."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kpe_spark.features.scale import Scale
from kpe_spark.kernels.arrays import Array, group_maxima
from kpe_spark.methods.common.discretise import decile_cuts, entropy_cuts

CLASSIFIERS = NAIVE_BAYES, MAXENT, WEIGHTING = ("naive-bayes", "maxent", "weighting")

_FEWEST_IN_CATEGORY = 10
_INVERSE_PENALTY = 1.0


@dataclass(frozen=True)
class Bins:
    """These are the bins of one column. Bin 0 lies below the first edge, or holds every category that is not listed."""

    edges: Array
    categorical: bool

    @classmethod
    def fit(cls, values: Array, label: Array, scale: Scale, cuts: Callable[[Array, Array], Array]) -> "Bins":
        if scale is not Scale.CATEGORY:
            return cls(cuts(values, label), False)
        categories, counts = np.unique(values, return_counts=True)
        return cls(categories[counts >= _FEWEST_IN_CATEGORY], True)

    def __len__(self) -> int:
        return len(self.edges) + 1

    def of(self, values: Array) -> Array:
        found = self.edges.searchsorted(values, side="right")
        return found * (found > self.edges.searchsorted(values)) if self.categorical else found


@dataclass(frozen=True)
class LogOdds:
    """Either classifier, once fitted, adds one weight for each column's bin."""

    bins: tuple[Bins, ...]
    weights: tuple[Array, ...]
    bias: float

    @classmethod
    def of(cls, arrays: dict[str, Array], scales: Sequence[Scale]) -> "LogOdds":
        if sum(name.startswith("edges_") for name in arrays) != len(scales):
            raise ValueError("its bins do not fit its features")
        bins = tuple(Bins(arrays[f"edges_{at}"], scale is Scale.CATEGORY) for at, scale in enumerate(scales))
        weights = tuple(arrays[f"weights_{at}"].reshape(len(column)) for at, column in enumerate(bins))
        return cls(bins, weights, arrays["bias"].item())

    def arrays(self) -> dict[str, Array]:
        arrays = {"bias": np.array(self.bias)}
        for at, (bins, weights) in enumerate(zip(self.bins, self.weights, strict=True)):
            arrays |= {f"edges_{at}": bins.edges, f"weights_{at}": weights}
        return arrays

    def terms(self, features: Array) -> list[Array]:
        """Returns what each column adds."""
        columns = zip(self.bins, self.weights, features, strict=True)
        return [weights[bins.of(values)] for bins, weights, values in columns]

    def __call__(self, features: Array) -> Array:
        return sum(self.terms(features), np.full(features.shape[1], self.bias))


def fit_classifier(classifier: str, features: Array, label: Array, scales: Sequence[Scale]) -> LogOdds:
    """`features` has a row for each column, as in scoring."""
    # Entropy sees one feature at a time, and would rob maximum entropy of those that tell only beside others.
    cuts, fit = (entropy_cuts, _naive_bayes) if classifier == NAIVE_BAYES else (decile_cuts, _maxent)
    bins = tuple(Bins.fit(values, label, scale, cuts) for values, scale in zip(features, scales, strict=True))
    binned = np.column_stack(
        [column.of(values).astype(np.int32) for column, values in zip(bins, features, strict=True)]
    )
    weights, bias = fit(binned, label, [len(column) for column in bins])
    return LogOdds(bins, tuple(weights), float(bias))


# scikit-learn is imported late because it takes seconds, and extraction never needs it.
def _naive_bayes(binned: Array, label: Array, sizes: list[int]) -> tuple[list[Array], float]:
    from sklearn.naive_bayes import CategoricalNB

    model = CategoricalNB(min_categories=sizes).fit(binned, label)
    return [yes - no for no, yes in model.feature_log_prob_], model.class_log_prior_[1] - model.class_log_prior_[0]


def _maxent(binned: Array, label: Array, sizes: list[int]) -> tuple[list[Array], float]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import OneHotEncoder

    indicators = OneHotEncoder(categories=[np.arange(size) for size in sizes]).fit_transform(binned)
    model = LogisticRegression(C=_INVERSE_PENALTY, solver="newton-cholesky").fit(indicators, label)
    return np.split(model.coef_[0], np.cumsum(sizes)[:-1]), model.intercept_[0]


def simple_weighting(features: Array, scales: Sequence[Scale], offsets: Array) -> Array:
    return sum(scaled_columns(features, scales, offsets), np.zeros(features.shape[1])) / len(scales)


def scaled_columns(features: Array, scales: Sequence[Scale], offsets: Array) -> Iterator[Array]:
    """Yields each column, scaled within a document from 0 at its worst to 1 at its best."""
    for values, scale in zip(features.astype(np.float64), scales, strict=True):
        values = -values if scale is Scale.FALLING else values
        least, greatest = -group_maxima(-values, offsets), group_maxima(values, offsets)
        yield np.divide(values - least, greatest - least, out=np.ones(len(values)), where=greatest > least)
