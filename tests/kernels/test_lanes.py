import numba
import numpy as np
import pytest

from kpe_spark.kernels.lanes import LANES, add_product, best_lane, greatest, lane_sum, least, load, splat, store


@numba.njit
def operations(floats, small, out, narrowed):
    a, b = load(floats, 0, 3), load(floats, 1, 0)
    for row, value in enumerate((a + b, a * b, a / b, least(a, b), greatest(a, b), add_product(a, b, splat(3)))):
        store(out, row, 0, value)
    store(narrowed, 0, 1, load(small, 0, 0) * splat(100))
    return lane_sum(a), best_lane(load(small, 0, 0))


@pytest.mark.parametrize("seed", range(5))
def test_each_operation_equals_numpy(seed):
    random = np.random.default_rng(seed)
    floats, small = random.normal(size=(2, 20)).astype(np.float32), random.integers(-9, -5, (1, LANES), np.int8)
    out, narrowed = np.zeros((6, LANES), np.float32), np.zeros((1, LANES + 2), np.int16)
    total, best = operations(floats, small, out, narrowed)
    a, b = floats[0, 3:19], floats[1, :16]
    assert out == pytest.approx(
        np.array([a + b, a * b, a / b, np.minimum(a, b), np.maximum(a, b), a + 3 * b]), abs=1e-6
    )
    assert narrowed.tolist() == [[0, *(small[0].astype(int) * 100), 0]]
    assert (total, best) == (pytest.approx(a.sum(), abs=1e-5), small.argmax())
