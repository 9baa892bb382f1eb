"""Acronyms that a document defines: "inverse document frequency (IDF)", or "IDF (inverse document frequency)"."""

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.text.batch import Batch
from kpe_spark.text.words import CONTENT, INNER_CAPITAL, NOT_A_WORD

_LONGEST_ACRONYM = 10
_OPEN, _CLOSE = map(ord, "()")


def defined_acronyms(batch: Batch) -> tuple[Array, Array]:
    """The first token and the length of each acronym where it is defined, and of its long form."""
    words = batch.words
    short = (words.traits & INNER_CAPITAL > 0) & (words.folded.end - words.folded.start <= _LONGEST_ACRONYM)
    is_acronym = short[batch.word] & (batch.role == CONTENT)
    opening = np.append(batch.tokens.chars[batch.tokens.start], 0)  # the 0 is also what index -1 finds
    stops = np.append((batch.role == NOT_A_WORD) | batch.sentence_start, True)

    spans = []
    for at in np.flatnonzero(is_acronym & ((opening[1:] == _OPEN) | (np.roll(opening, 1)[:-1] == _OPEN))).tolist():
        if opening[at - 1] == _OPEN and opening[at + 1] == _CLOSE and not batch.sentence_start[at - 1]:
            start = end = at - 1
            while end - start < 2 * _LONGEST_ACRONYM and batch.role[start - 1] != NOT_A_WORD:
                start -= 1
                if batch.sentence_start[start]:
                    break
        elif opening[at + 1] == _OPEN and not batch.sentence_start[at + 1]:
            start = at + 2
            end = start + int(np.argmax(stops[start : start + 2 * _LONGEST_ACRONYM]))
            if opening[end] != _CLOSE:
                continue
        else:
            continue
        acronym, *window = words.folded.take(batch.word[[at, *range(start, end)]]).to_list()
        plural = batch.tokens.chars[batch.tokens.end[at] - 1] == ord("s")
        if length := _long_form_length(acronym[:-1] if plural else acronym, window):
            spans += [(at, 1), (end - length, length)]
    first, lengths = np.array(spans, np.int64).reshape(-1, 2).T
    return first, lengths


def _long_form_length(acronym: str, window: list[str]) -> int:
    """The fewest last words of `window` that begin with the acronym's first letter and hold its others in order."""
    letters = [char for char in acronym if char.isalnum()]
    for length in range(1, min(len(window), len(letters) + 5, 2 * len(letters)) + 1):
        long_form = " ".join(window[-length:])
        rest = iter(long_form[1:])
        # A single word must be a compound: every word holds the letters of something.
        if long_form[0] == letters[0] and not long_form.isalnum() and all(char in rest for char in letters[1:]):
            return length
    return 0
