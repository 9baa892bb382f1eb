import numpy as np
import pytest

from kpe_spark.kernels.arrays import offsets_of
from kpe_spark.tables.postings import Postings


def postings_of(counts, most):
    lists = [np.flatnonzero(row) for row in counts]
    horizon = np.array([counts.shape[1] if len(pages) <= most else pages[most - 1] for pages in lists])
    kept = [pages[:most] for pages in lists]
    values = np.concatenate([row[pages] for row, pages in zip(counts, kept, strict=True)])
    arrays = (np.concatenate(kept).astype(np.int32), values.astype(np.int32))
    return Postings(offsets_of(list(map(len, kept))), *arrays, horizon, counts.shape[1])


@pytest.mark.parametrize("most, tolerance", [(10**9, 0), (5000, 0.1)])
def test_overlaps_equal_dense_products_or_estimate_them(most, tolerance):
    counts = np.random.default_rng(0).poisson(np.array([[0], [0.2], [0.5], [0.5], [3], [0]]), (6, 50_000))
    i, j = np.divmod(np.arange(36), 6)
    shared, products = postings_of(counts, most).overlaps(i, j)
    present = (counts > 0).astype(int)
    assert shared == pytest.approx((present @ present.T).ravel(), rel=tolerance)
    assert products == pytest.approx((counts @ counts.T).ravel(), rel=tolerance)
