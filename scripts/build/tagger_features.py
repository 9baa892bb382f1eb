"""This module spells out the tagger's features one by one, as training needs them. The tagger is tested against it."""

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper
from kpe_spark.text.tagger import (
    COARSE_CLASS,
    FINE_CLASS,
    FORM,
    LAST_PART,
    PREFIX_1,
    PREFIX_3,
    STEM,
    SUFFIX_1,
    SUFFIX_2,
    SUFFIX_3,
    SUFFIX_4,
    TRAITS,
    weight_row,
)
from kpe_spark.text.tags import TAG_COUNT

FEATURE_COUNT = 31


@helper
def feature_rows(
    at: int, sentence: tuple[int, int], word: Array, of: Array, case: Array, tags: Array, rows: Array
) -> None:
    """Notes the rows of weights that speak about token `at` of the sentence with this start and end."""
    start, end = sentence
    edge, none = len(of) - 1, np.uint64(0)
    this = word[at]
    before, before_2 = word[at - 1] if at > start else edge, word[at - 2] if at > start + 1 else edge
    after, after_2 = word[at + 1] if at + 1 < end else edge, word[at + 2] if at + 2 < end else edge
    tag_1 = np.uint64(tags[at - 1] if at > start else TAG_COUNT)
    tag_2 = np.uint64(tags[at - 2] if at > start + 1 else TAG_COUNT)
    setting = np.uint64(2 * case[at] + (at == start))  # what a capital letter means here

    rows[0] = weight_row(0, of[this, FORM], none)
    rows[1] = weight_row(1, of[this, STEM], none)
    rows[2] = weight_row(2, of[this, LAST_PART], none)
    rows[3] = weight_row(3, of[this, PREFIX_1], of[this, TRAITS])
    rows[4] = weight_row(4, of[this, PREFIX_3], none)
    rows[5] = weight_row(5, of[this, SUFFIX_1], of[this, TRAITS])
    rows[6] = weight_row(6, of[this, SUFFIX_2], none)
    rows[7] = weight_row(7, of[this, SUFFIX_3], none)
    rows[8] = weight_row(8, of[this, SUFFIX_4], none)
    rows[9] = weight_row(9, of[this, TRAITS], setting)
    rows[10] = weight_row(10, of[this, FORM], of[this, TRAITS])
    rows[11] = weight_row(11, tag_1, tag_2)
    rows[12] = weight_row(12, tag_1, of[this, FORM])
    rows[13] = weight_row(13, tag_1, of[this, SUFFIX_2])
    rows[14] = weight_row(14, of[before, FORM], none)
    rows[15] = weight_row(15, of[before, SUFFIX_3], none)
    rows[16] = weight_row(16, of[before_2, FORM], none)
    rows[17] = weight_row(17, of[after, FORM], none)
    rows[18] = weight_row(18, of[after, SUFFIX_3], none)
    rows[19] = weight_row(19, of[after_2, FORM], none)
    rows[20] = weight_row(20, of[this, FORM], of[after, FORM])
    rows[21] = weight_row(21, of[this, SUFFIX_2], of[after, SUFFIX_2])
    rows[22] = weight_row(22, of[this, TRAITS] + setting, of[after, TRAITS])
    rows[23] = weight_row(23, of[this, TRAITS] + tag_1, of[before, TRAITS])
    rows[24] = weight_row(24, tag_1, of[after, FORM])
    rows[25] = weight_row(25, of[this, FINE_CLASS], none)
    rows[26] = weight_row(26, of[after, FINE_CLASS], none)
    rows[27] = weight_row(27, of[this, COARSE_CLASS], tag_1)
    rows[28] = weight_row(28, of[this, COARSE_CLASS], of[after, COARSE_CLASS])
    rows[29] = weight_row(29, of[after, COARSE_CLASS], tag_1)
    rows[30] = weight_row(30, of[after_2, COARSE_CLASS], none)


@helper
def best_tag(weights: Array, rows: Array, scores: Array) -> int:
    for candidate in range(TAG_COUNT):
        scores[candidate] = 0
    for feature in range(FEATURE_COUNT):
        row = rows[feature]
        for candidate in range(TAG_COUNT):
            scores[candidate] += weights[row, candidate]
    best = 0
    for candidate in range(1, TAG_COUNT):
        if scores[candidate] > scores[best]:
            best = candidate
    return best
