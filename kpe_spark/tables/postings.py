"""A posting list has the pages that hold a term, with its count in each. The lists answer for any pair of terms."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kpe_spark.kernels.arrays import Array, read_only
from kpe_spark.kernels.compiled import kernel


class _Pairs(NamedTuple):
    longer: Array  # the term with the longer list
    shorter: Array
    limit: Array  # the first page that is not counted
    order: Array  # by the longer term


@dataclass(frozen=True)
class Postings:
    offsets: Array  # for each term
    page: Array  # rising
    count: Array
    horizon: Array  # for each term: its list is whole for the pages numbered below this
    total_pages: int

    def overlaps(self, i: Array, j: Array) -> tuple[Array, Array]:
        """Returns, for each pair of terms, the pages that hold both, and the sum there of the product of their counts.

        Pages are numbered in a random order, so those below a horizon are a fair sample, and are scaled up to all.
        """
        length_i, length_j = (self.offsets[term + 1] - self.offsets[term] for term in (i, j))
        longer, shorter = np.where(length_i >= length_j, (i, j), (j, i))
        limit = np.minimum(self.horizon[i], self.horizon[j])
        found = np.zeros((2, len(i)))
        offsets, page, count = map(read_only, (self.offsets, self.page, self.count))
        scratch = np.zeros(self.total_pages, np.int32)
        _overlaps(offsets, page, count, _Pairs(longer, shorter, limit, np.argsort(longer)), scratch, found)
        shared, products = found * (self.total_pages / np.maximum(limit, 1))
        return shared, products


@kernel
def _overlaps(offsets: Array, page: Array, count: Array, pairs: _Pairs, count_in_page: Array, found: Array) -> None:
    """The longer list is spread over `count_in_page` once for all its pairs; only the shorter is walked for each."""
    longer, shorter, limit, order = pairs
    start = end = 0
    for pair in order:
        if offsets[longer[pair]] != start or offsets[longer[pair] + 1] != end:
            for at in range(start, end):
                count_in_page[page[at]] = 0
            start, end = offsets[longer[pair]], offsets[longer[pair] + 1]
            for at in range(start, end):
                count_in_page[page[at]] = count[at]
        pages, counts = page[offsets[shorter[pair]] : offsets[shorter[pair] + 1]], count[offsets[shorter[pair]] :]
        shared = products = np.int64(0)
        for at in range(np.searchsorted(pages, limit[pair])):
            other = np.int64(count_in_page[np.uint32(pages[at])])
            shared += other > 0
            products += other * counts[at]
        found[0, pair], found[1, pair] = shared, products
