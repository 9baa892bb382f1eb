"""What a candidate is made of, and what stands around it, as shares of its occurrences."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from kpe_spark.arrays import Array
from kpe_spark.compiled import kernel
from kpe_spark.features.context import Columns, Context, log1p
from kpe_spark.text.batch import Batch
from kpe_spark.text.sentences import ALL_CAPS, PLAIN
from kpe_spark.text.tagger import CC, CD, DT, IN, JJ, NN, NNP, NNS, POS, PRP, PUNCT, RB, TAG_COUNT, VB, VBG, VBN
from kpe_spark.text.words import CAPITALISED, CONTENT, GENITIVE, HAS_DIGIT, HAS_HYPHEN, HAS_SYMBOL, INNER_CAPITAL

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
_PART_OF_LONGER = 0b11  # the first two patterns
_WHOLE = len(_PATTERNS)  # the row of occurrences that match neither


def _pattern_bits() -> Array:
    """For each place and kind of token, the patterns that it satisfies."""
    bits = np.zeros((_AFTER + 1, _EDGE + 1), np.int64)
    for bit, (place, kinds) in enumerate(_PATTERNS.values()):
        bits[place, list(kinds)] |= 1 << bit
    return bits


_PATTERN_BITS = _pattern_bits()


def syntax(context: Context) -> Columns:
    batch, candidates = context.batch, context.candidates
    counts = np.zeros((_WHOLE + 1, len(candidates)), np.float32)
    _count_patterns(
        candidates.occurrence_offsets,
        candidates.occurrence_first,
        candidates.occurrence_length,
        _token_kinds(batch),
        np.append(batch.sentence_start, True),
        counts,
    )
    yield "count_as_whole_phrase", log1p(np.minimum(counts[_WHOLE], np.float32(200)))
    yield from zip([*_PATTERNS, "whole_phrase"], counts / candidates.count.astype(np.float32), strict=True)


def spelling(context: Context) -> Columns:
    batch, candidates = context.batch, context.candidates
    for length in (1, 2, 3, 4):
        yield f"length_{length}", candidates.length == length
    words = batch.words
    yield from context.over_words("word_length", log1p(words.folded.end - words.folded.start)[batch.word])

    traits = words.traits[batch.word]
    telling_capital = (batch.case == PLAIN) & ~batch.sentence_start
    for name, of_token in (
        ("capitalised", (traits & CAPITALISED > 0) & telling_capital),
        ("acronym", (traits & INNER_CAPITAL > 0) & (batch.case != ALL_CAPS)),
        ("hyphenated", traits & HAS_HYPHEN > 0),
        ("with_digit_or_symbol", traits & (HAS_DIGIT | HAS_SYMBOL) > 0),
    ):
        yield from (column for column in context.over_words(name, of_token) if column[0].endswith(("mean", "last")))


def _token_kinds(batch: Batch) -> Array:
    kind = batch.tag.copy()
    kind[(batch.role != CONTENT) & (kind <= JJ)] = _STOP_MODIFIER  # "other" and "such" extend no phrase
    kind[batch.role == GENITIVE] = _OF
    punctuation = np.flatnonzero(kind == PUNCT)
    first_char = batch.tokens.chars[batch.tokens.start[punctuation]]
    for mark, chars in _MARKS.items():
        kind[punctuation[np.isin(first_char, list(map(ord, chars)))]] = mark
    return kind


@kernel
def _count_patterns(offsets: Array, first: Array, length: Array, kind: Array, starts: Array, counts: Array) -> None:
    for candidate in range(len(offsets) - 1):
        for occurrence in range(offsets[candidate], offsets[candidate + 1]):
            start, end = first[occurrence], first[occurrence] + length[occurrence]
            bits = _PATTERN_BITS[_FIRST, kind[start]] | _PATTERN_BITS[_LAST, kind[end - 1]]
            bits |= _PATTERN_BITS[_BEFORE, _EDGE if starts[start] else kind[start - 1]]
            bits |= _PATTERN_BITS[_AFTER, _EDGE if starts[end] else kind[end]]
            for at in range(start, end):
                bits |= _PATTERN_BITS[_ANY, kind[at]]
            if bits & _PART_OF_LONGER == 0:
                counts[_WHOLE, candidate] += 1
            while bits:
                counts[trailing_zeros(bits), candidate] += 1
                bits &= bits - 1
