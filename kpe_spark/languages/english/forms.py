"""An English word's key is its Porter stem. An irregular plural has the key of its singular."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel, wide
from kpe_spark.languages.english.plurals import MOST_LETTERS_ADDED, singular, without_number
from kpe_spark.languages.english.porter import stem
from kpe_spark.text.language import NormalForms, word_set
from kpe_spark.text.strings import Strings

_SPACE = ord(" ")
_COMPOUND_TAILS = word_set("""
    based aware driven oriented specific dependent independent related free level scale term time order dimensional
    known defined induced mediated associated like type grained
""")


def stems(words: Strings) -> Strings:
    return _rewritten(words, stemming=True)


def irregular_singulars(words: Strings) -> Strings:
    return _rewritten(words, stemming=False)


def _rewritten(words: Strings, stemming: bool) -> Strings:
    lengths = (words.end - words.start) * (1 + MOST_LETTERS_ADDED)
    keys = np.zeros(int(lengths.sum()) + len(lengths), np.uint32)
    scratch = np.empty(int(lengths.max(initial=0)) + 1, np.uint32)
    size = _rewrite_parts(words.chars, words.start, words.end, stemming, scratch, keys)
    return Strings.between_zeros(keys[:size])


@kernel
def _rewrite_parts(chars: Array, start: Array, end: Array, stemming: bool, part: Array, keys: Array) -> int:
    size = 0
    for word in range(len(start)):
        length = wide(0)
        for at in range(start[word], end[word] + 1):
            if at < end[word] and chars[at] != _SPACE:
                part[length] = chars[at]
                length += 1
                continue
            length = singular(part, length)
            for index in range(stem(part, length) if stemming else length):
                keys[size] = part[index]
                size += 1
            keys[size] = _SPACE if at < end[word] else 0
            size += 1
            length = 0
    return size


@lru_cache(1 << 20)
def scoring_stem(word: str) -> str:
    return _nltk_stemmer()(word)


@cache
def _nltk_stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer  # it takes a second to import, and extraction never needs it

    return PorterStemmer().stem


FORMS = NormalForms(
    stems=stems,
    irregular_singulars=irregular_singulars,
    without_number=without_number,
    scoring_stem=scoring_stem,
    acronym_plural="s",
    compound_heads=word_set("self well high low long short large small real cross state fine open"),
    compound_tails=_COMPOUND_TAILS,
)
