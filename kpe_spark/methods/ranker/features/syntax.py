"""This module measures what a candidate is made of, and what stands around it, as shares of its occurrences."""

from functools import partial

import numpy as np

from kpe_spark.candidates.phrases import Places
from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel
from kpe_spark.kernels.lanes import LANES, greatest, load, splat, store
from kpe_spark.methods.ranker.features.groups import Fill, in_lanes, log_count
from kpe_spark.text.batch import Batch
from kpe_spark.text.tags import CC, CD, DT, IN, JJ, NN, NNP, NNS, POS, PRP, PUNCT, RB, TAG_COUNT, VB, VBG, VBN
from kpe_spark.text.words import CONTENT, GENITIVE

# A token's kind is its tag, or one of these.
_OF, _COMMA, _OPEN, _CLOSE, _QUOTE, _STOP_MODIFIER, _EDGE = range(TAG_COUNT, TAG_COUNT + 7)
_MARKS = {_COMMA: ",;", _OPEN: "(", _CLOSE: ")", _QUOTE: "\"“”‘`'"}
_NOUN = (NN, NNS, NNP)
_MODIFIER = (*_NOUN, JJ)

_BEFORE, _FIRST, _ANY, _LAST, _AFTER = range(5)
_PATTERNS: dict[str, tuple[int, tuple[int, ...]]] = {
    "after_modifier": (_BEFORE, _MODIFIER),
    "before_noun": (_AFTER, _NOUN),
    "after_noun": (_BEFORE, _NOUN),
    "after_participle": (_BEFORE, (VBG, VBN)),
    "after_verb": (_BEFORE, (VB,)),
    "after_adverb": (_BEFORE, (RB,)),
    "after_determiner": (_BEFORE, (DT, PRP, POS)),
    "after_preposition": (_BEFORE, (IN,)),
    "after_of": (_BEFORE, (_OF,)),
    "after_conjunction": (_BEFORE, (CC,)),
    "after_comma": (_BEFORE, (_COMMA,)),
    "after_bracket": (_BEFORE, (_OPEN,)),
    "after_quote": (_BEFORE, (_QUOTE,)),
    "opens_sentence": (_BEFORE, (_EDGE,)),
    "begins_with_adjective": (_FIRST, (JJ,)),
    "begins_with_gerund": (_FIRST, (VBG,)),
    "begins_with_participle": (_FIRST, (VBN,)),
    "begins_with_adverb": (_FIRST, (RB,)),
    "begins_with_number": (_FIRST, (CD,)),
    "has_of": (_ANY, (_OF,)),
    "has_possessive": (_ANY, (POS,)),
    "has_verb": (_ANY, (VB,)),
    "has_participle": (_ANY, (VBG, VBN)),
    "has_adjective": (_ANY, (JJ,)),
    "has_name": (_ANY, (NNP,)),
    "ends_with_noun": (_LAST, _NOUN),
    "ends_with_plural": (_LAST, (NNS,)),
    "ends_with_name": (_LAST, (NNP,)),
    "ends_with_gerund": (_LAST, (VBG,)),
    "before_adjective": (_AFTER, (JJ,)),
    "before_participle": (_AFTER, (VBG, VBN)),
    "before_verb": (_AFTER, (VB,)),
    "before_preposition": (_AFTER, (IN,)),
    "before_of": (_AFTER, (_OF,)),
    "before_conjunction": (_AFTER, (CC,)),
    "before_comma": (_AFTER, (_COMMA,)),
    "before_bracket": (_AFTER, (_OPEN,)),
    "before_number": (_AFTER, (CD,)),
    "before_stop": (_AFTER, (PUNCT, _EDGE)),
}

# The patterns of the token before fill one set of lanes, those inside a second, and those of the token after a third.
_BLOCKS = [
    in_lanes(name for name, (place, _) in _PATTERNS.items() if place in places)
    for places in ((_BEFORE,), (_FIRST, _ANY, _LAST), (_AFTER,))
]
SYNTAX = (*_BLOCKS[0], *_BLOCKS[1], *_BLOCKS[2], "whole_phrase", "count_as_whole_phrase")


def _matches() -> Array:
    """Returns, for each kind of token, lanes for each place, with a one for each pattern that it satisfies there."""
    matches = np.zeros((_EDGE + 1, (_AFTER + 1) * LANES), np.float32)
    for name, (place, kinds) in _PATTERNS.items():
        matches[list(kinds), place * LANES + SYNTAX.index(name) % LANES] = 1
    return matches


_MATCHES = _matches()
_AFTER_MODIFIER, _BEFORE_NOUN = _BEFORE * LANES, _AFTER * LANES  # with either, an occurrence is part of a longer phrase
_KIND_OF_MARK = np.full(1 << 14, PUNCT, np.uint8)
for _mark, _chars in _MARKS.items():
    _KIND_OF_MARK[list(map(ord, _chars))] = _mark


def syntax(context: Context) -> Fill:
    batch, places = context.batch, context.candidates.places
    return partial(_share_patterns, places, _token_kinds(batch), np.append(batch.sentence_start, True))


def _token_kinds(batch: Batch) -> Array:
    kind = np.empty(len(batch.word) + 1, np.uint8)
    _find_kinds(batch.tag, batch.role, batch.opening, _KIND_OF_MARK, kind)
    return kind


@kernel
def _find_kinds(tag: Array, role: Array, opening: Array, kind_of_mark: Array, kind: Array) -> None:
    for token in range(len(tag)):
        mark = kind_of_mark[min(opening[token], len(kind_of_mark) - 1)]
        found = mark if tag[token] == PUNCT else tag[token]
        found = _STOP_MODIFIER if (role[token] != CONTENT) & (found <= JJ) else found  # "such" extends no phrase
        kind[token] = _OF if role[token] == GENITIVE else found


@kernel
def _share_patterns(places: Places, kind: Array, starts: Array, chosen: Array, rows: Array, at: int) -> None:
    offsets, first, length = places
    for place in range(len(chosen)):
        begin, stop = offsets[chosen[place]], offsets[chosen[place] + 1]
        before = inside = after = splat(0)
        whole = np.float32(0)
        for occurrence in range(begin, stop):
            start = first[occurrence]
            end = start + length[occurrence]
            left, right = kind[start - 1], kind[end]
            left, right = _EDGE if starts[start] else left, _EDGE if starts[end] else right
            anywhere = splat(0)
            for token in range(start, end):
                anywhere = greatest(anywhere, load(_MATCHES, kind[token], _ANY * LANES))
            before += load(_MATCHES, left, _BEFORE * LANES)
            inside += (
                load(_MATCHES, kind[start], _FIRST * LANES) + load(_MATCHES, kind[end - 1], _LAST * LANES) + anywhere
            )
            after += load(_MATCHES, right, _AFTER * LANES)
            whole += np.float32(_MATCHES[left, _AFTER_MODIFIER] + _MATCHES[right, _BEFORE_NOUN] == 0)
        count = np.float32(stop - begin)
        store(rows, place, at, before / splat(count))
        store(rows, place, at + LANES, inside / splat(count))
        store(rows, place, at + 2 * LANES, after / splat(count))
        rows[place, at + 3 * LANES] = whole / count
        rows[place, at + 3 * LANES + 1] = log_count(min(whole, np.float32(200)))
