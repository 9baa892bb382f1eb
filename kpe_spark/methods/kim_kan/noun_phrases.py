"""This module matches NP and NP-link-NP, with all their substrings. A link is a preposition or a possessive."""

from typing import NamedTuple

import numpy as np

from kpe_spark.candidates.word_classes import ADJECTIVE, NOUN
from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel
from kpe_spark.text.batch import Batch


class Occurrences(NamedTuple):
    first: Array  # a token
    length: Array
    link: Array  # how many tokens stand before the link, or 0 where there is none
    exact: Array  # a whole match, not a substring of one

    def take(self, indices: Array) -> "Occurrences":
        return Occurrences(*(array[indices] for array in self))

    def halves(self) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
        """Returns the first token and length of the noun phrase on each side of the link."""
        return (self.first, self.link), (self.first + self.link + 1, self.length - self.link - 1)


def find_occurrences(
    batch: Batch, classes: Array, links: list[int], longest_np: int, longest_linked: int, halves_only: bool
) -> Occurrences:
    """Returns the matches in order of first token. With `halves_only`, a noun phrase matches only beside a link."""
    # One more item than tokens, so that the kernels can look past the last.
    phrase_start, phrase_end = np.full((2, len(classes) + 1), -1, np.int32)
    _find_phrases(classes, batch.sentence_start, phrase_start, phrase_end)
    in_phrase = phrase_start >= 0
    is_link = np.append(np.isin(classes, links) & ~batch.sentence_start, False)
    is_link &= np.roll(in_phrase, 1) & np.roll(in_phrase & np.append(~batch.sentence_start, False), -1)

    capacity = longest_linked * int(np.count_nonzero(in_phrase))
    found = Occurrences(*(np.empty(capacity, kind) for kind in (np.int32, np.uint8, np.uint8, np.bool_)))
    count = _list_spans(phrase_start, phrase_end, is_link, longest_np, longest_linked, found)
    found = Occurrences(*(array[:count] for array in found))
    if halves_only:
        found.exact[:] &= (found.link > 0) | is_link[found.first - 1] | is_link[found.first + found.length]
    return found


@kernel
def _find_phrases(classes: Array, sentence_start: Array, phrase_start: Array, phrase_end: Array) -> None:
    """Notes, for each token of a longest match of (noun|adjective)* noun, where the match starts and ends."""
    end = -1
    for at in range(len(classes) - 1, -1, -1):
        if classes[at] > ADJECTIVE:
            end = -1
        elif end < 0 and classes[at] == NOUN:
            end = at + 1
        phrase_end[at] = end
        if sentence_start[at]:
            end = -1
    for at in range(len(classes)):
        if phrase_end[at] >= 0:
            phrase_start[at] = phrase_start[at - 1] if phrase_end[at - 1] == phrase_end[at] else at


@kernel
def _list_spans(
    phrase_start: Array, phrase_end: Array, is_link: Array, longest_np: int, longest_linked: int, found: Occurrences
) -> int:
    first, length, link, exact = found
    count = 0
    for start in range(len(phrase_start)):
        middle = phrase_end[start]
        if middle < 0:
            continue
        opens = phrase_start[start] == start
        for end in range(start + 1, min(middle, start + longest_np) + 1):
            first[count], length[count], link[count], exact[count] = start, end - start, 0, opens and end == middle
            count += 1
        if is_link[middle]:
            last = phrase_end[middle + 1]
            for end in range(middle + 2, min(last, start + longest_linked) + 1):
                first[count], length[count], link[count] = start, end - start, middle - start
                exact[count] = opens and end == last
                count += 1
    return count
