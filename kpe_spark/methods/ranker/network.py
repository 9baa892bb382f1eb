"""This module scores with a small feed-forward network, so that no candidate's result depends on the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper, kernel
from kpe_spark.kernels.lanes import HAS_WIDE_REGISTERS, LANES, add_product, aligned_rows, greatest, load, splat, store
from kpe_spark.methods.ranker.features.matrix import Features

_TILE = 6  # rows scored together: with sixteen units each, their sums just fill the registers
_BLOCK = 12 * _TILE  # rows that stay in the cache while each set of units takes its turn
_CHUNK_BYTES = 1 << 20  # of features, computed at a time


@dataclass(frozen=True)
class Scorer:
    """The kernel takes layers in this form: for each sixteen units, a row for each input and one for the bias."""

    panels: tuple[Array, ...]
    inputs: tuple[int, ...]

    @classmethod
    def of(cls, layers: Sequence[Array]) -> "Scorer":
        """A layer has a row for each unit: its weights, then its bias."""
        padded = (np.pad(layer, ((0, -len(layer) % LANES), (0, 0))) for layer in layers)
        panels = (np.vstack([units.T for units in np.split(layer, len(layer) // LANES)]) for layer in padded)
        return cls(
            tuple(np.add(panel, 0, out=aligned_rows(len(panel))) for panel in panels),
            tuple(layer.shape[1] - 1 for layer in layers),
        )

    def probabilities(self, features: Features, names: Sequence[str]) -> Array:
        width = len(features.names) + -len(features.names) % LANES
        size = min(max(_CHUNK_BYTES // 4 // width // _BLOCK, 1) * _BLOCK, features.count + -features.count % _TILE)
        columns = [features.columns_of(names), *(np.arange(inputs, dtype=np.uint32) for inputs in self.inputs[1:])]
        widths = [
            width,
            *(len(panel) // (len(read) + 1) * LANES for panel, read in zip(self.panels, columns, strict=True)),
        ]
        rows = [aligned_rows(size, width) for width in widths]
        rows[0][:] = 0  # what is scored past the last candidate must be harmless to compute
        floors = [0.0] * (len(self.panels) - 1) + [-np.inf]
        kernels = [_apply_in_pairs if HAS_WIDE_REGISTERS and not n % (2 * LANES) else _apply_layer for n in widths[1:]]
        log_odds, everyone = np.empty(features.count), np.arange(features.count)
        for start in range(0, features.count, max(size, 1)):
            chosen = everyone[start : start + size]
            features.fill(chosen, rows[0])
            for layer, panel in enumerate(self.panels):
                kernels[layer](rows[layer], len(chosen), columns[layer], panel, floors[layer], rows[layer + 1])
            log_odds[start : start + size] = rows[-1][: len(chosen), 0]
        return 1 / (1 + np.exp(-np.maximum(log_odds, -700)))


def fit_together(layers: Sequence[Array], inputs: int) -> bool:
    """Tells whether the shapes make a network with one output. The kernel checks no bounds."""
    if not layers or any(layer.ndim != 2 or layer.dtype != np.float32 for layer in layers):
        return False
    sizes = [inputs, *map(len, layers)]
    return sizes[-1] == 1 and all(a.shape == (n, m + 1) for a, (m, n) in zip(layers, pairwise(sizes), strict=True))


@kernel
def _apply_layer(inputs: Array, count: int, columns: Array, panels: Array, floor: float, outputs: Array) -> None:
    """Applies a layer without BLAS, whose order of additions varies with the shape. It may score rows past `count`."""
    size, lowest = len(columns), splat(floor)
    for block in range(0, count, _BLOCK):
        for panel in range(outputs.shape[1] // LANES):
            top, units = panel * (size + 1), panel * LANES
            for row in range(block, min(block + _BLOCK, count), _TILE):
                x0, x1, x2 = inputs[row], inputs[row + 1], inputs[row + 2]
                x3, x4, x5 = inputs[row + 3], inputs[row + 4], inputs[row + 5]
                a = b = c = d = e = f = load(panels, top + size, 0)
                for index in range(size):
                    at, weights = columns[index], load(panels, top + index, 0)
                    a, b = add_product(a, weights, splat(x0[at])), add_product(b, weights, splat(x1[at]))
                    c, d = add_product(c, weights, splat(x2[at])), add_product(d, weights, splat(x3[at]))
                    e, f = add_product(e, weights, splat(x4[at])), add_product(f, weights, splat(x5[at]))
                store(outputs, row, units, greatest(a, lowest))
                store(outputs, row + 1, units, greatest(b, lowest))
                store(outputs, row + 2, units, greatest(c, lowest))
                store(outputs, row + 3, units, greatest(d, lowest))
                store(outputs, row + 4, units, greatest(e, lowest))
                store(outputs, row + 5, units, greatest(f, lowest))


@kernel
def _apply_in_pairs(inputs: Array, count: int, columns: Array, panels: Array, floor: float, outputs: Array) -> None:
    """Makes the same sums for two sets of units at a time, so that each input is loaded half as often."""
    size, lowest = len(columns), splat(floor)
    for block in range(0, count, _BLOCK):
        for panel in range(0, outputs.shape[1] // LANES, 2):
            top, next_top, units = panel * (size + 1), (panel + 1) * (size + 1), panel * LANES
            for row in range(block, min(block + _BLOCK, count), _TILE):
                x0, x1, x2 = inputs[row], inputs[row + 1], inputs[row + 2]
                x3, x4, x5 = inputs[row + 3], inputs[row + 4], inputs[row + 5]
                a = b = c = d = e = f = load(panels, top + size, 0), load(panels, next_top + size, 0)
                for index in range(size):
                    at, weights = columns[index], (load(panels, top + index, 0), load(panels, next_top + index, 0))
                    a, b = _add_to_pair(a, weights, x0[at]), _add_to_pair(b, weights, x1[at])
                    c, d = _add_to_pair(c, weights, x2[at]), _add_to_pair(d, weights, x3[at])
                    e, f = _add_to_pair(e, weights, x4[at]), _add_to_pair(f, weights, x5[at])
                for place, sums in enumerate((a, b, c, d, e, f)):
                    store(outputs, row + place, units, greatest(sums[0], lowest))
                    store(outputs, row + place, units + LANES, greatest(sums[1], lowest))


@helper
def _add_to_pair(sums: Any, weights: Any, value: np.float32) -> Any:
    return add_product(sums[0], weights[0], splat(value)), add_product(sums[1], weights[1], splat(value))
