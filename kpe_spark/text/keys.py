"""A key is the normal form that the variants of a phrase share. This module makes keys and their 64-bit hashes.

A key has the stems of a phrase's parts, with a space between them. Spaces, hyphens and slashes all separate parts, and
a possessive has none, so "real-time systems" and "Real time system" are both `real time system`.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel, wide
from kpe_spark.text.characters import APOSTROPHES, HYPHENS, INVISIBLE
from kpe_spark.text.language import Language
from kpe_spark.text.strings import SEPARATOR, Strings, decode, hash_chars, plain_table

_BASE = np.uint64(0x9E3779B97F4A7C15)
_SPACE, _HYPHEN, _SLASH = map(ord, " -/")

_LINE_END_HYPHEN = re.compile(rf"[{HYPHENS}\u00ad][\s\u200b\u200e\u200f\ufeff]*[\n\r\f\v\x85\u2028][^\w\0]*")
_HEAD = re.compile(r"[\w-]*\Z")
_TAIL = re.compile(r"[\w-]*")
_LONGEST_HEAD = 24
_SHOWN, _FOLDED = plain_table(str), plain_table(str.lower)
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ODD_SPACE = re.compile(r"[\s\u200b\u200e\u200f\ufeff]{2,}|[^\S ]|[\u200b\u200e\u200f\ufeff]")


def as_shown(text: str, language: Language) -> str:
    """Returns `text` less line breaks, soft hyphens and ligatures."""
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return _ODD_SPACE.sub(" ", _unbroken(text, language))


def fold(text: str, language: Language) -> str:
    """Returns `text` in lower case, with one spelling for each hyphen, apostrophe, accent and ligature."""
    text = unicodedata.normalize("NFKC", _unbroken(text, language)).lower().replace("\n", " ")
    for variants in (HYPHENS, APOSTROPHES):
        for variant in variants[1:]:
            text = text.replace(variant, variants[0])
    return text


def all_as_shown(strings: Strings, language: Language) -> Strings:
    return strings.rewritten(partial(as_shown, language=language), _SHOWN)


def all_folded(strings: Strings, language: Language) -> Strings:
    return strings.rewritten(partial(fold, language=language), _FOLDED)


def _unbroken(text: str, language: Language) -> str:
    return _INVISIBLE.sub("", _LINE_END_HYPHEN.sub(partial(_mend, language=language), text))


def _mend(line_end: re.Match[str], language: Language) -> str:
    """Drops a hyphen that only broke a word (infor-mation), and keeps that of a compound (rule-based, IL-6)."""
    text, start = line_end.string, line_end.start()
    head = _HEAD.search(text, max(start - _LONGEST_HEAD, 0), start)
    tail = _TAIL.match(text, line_end.end())
    left, right = head[0] if head else "", tail[0] if tail else ""
    same_case = (left[-1:].islower() and right[:1].islower()) or (len(left) > 1 and (left + right).isupper())
    letters = (left + right).isalpha() and not (right[:1].isupper() and not right.isupper())
    compound = left.lower() in language.forms.compound_heads or right.lower() in language.forms.compound_tails
    return "" if same_case and letters and not compound else text[start]


def keys_of_words(folded: Strings, language: Language, stemmed: bool = False) -> Strings:
    """Returns the key of each folded word. With `stemmed`, the words are stems already and are not stemmed again."""
    chars = np.zeros(int((folded.end - folded.start).sum()) + len(folded.start), np.uint32)
    parts = Strings.between_zeros(chars[: _cut_into_parts(folded.chars, folded.start, folded.end, chars)])
    rewrite = language.forms.irregular_singulars if stemmed else language.forms.stems
    return rewrite(parts) if rewrite else parts


@kernel
def _cut_into_parts(chars: Array, start: Array, end: Array, parts: Array) -> int:
    size = 0
    for word in range(len(start)):
        word_start, after_gap = size, False
        for at in range(start[word], end[word]):
            is_gap = chars[at] in (_SPACE, _HYPHEN, _SLASH)
            if not is_gap:
                if after_gap and size > word_start:
                    parts[size] = _SPACE
                    size += 1
                parts[size] = chars[at]
                size += 1
            after_gap = is_gap
        size += 1
    return size


def join_keys(keys: Strings, offsets: Array) -> list[str]:
    """Returns the key of each phrase, from those of its words."""
    return joined_keys(keys, offsets).split(SEPARATOR)[:-1]


def joined_keys(keys: Strings, offsets: Array) -> str:
    """Returns the keys of the phrases in one string, each followed by the separator."""
    chars = np.zeros(int((keys.end - keys.start + 1).sum()) + len(offsets), np.uint32)
    size = _join_keys(keys.chars, keys.start, keys.end, offsets, chars)
    return decode(chars[:size])


@kernel
def _join_keys(chars: Array, start: Array, end: Array, offsets: Array, joined: Array) -> int:
    size = 0
    for phrase in range(len(offsets) - 1):
        phrase_start = size
        for word in range(offsets[phrase], offsets[phrase + 1]):
            if size > phrase_start and end[word] > start[word]:
                joined[size] = _SPACE
                size += 1
            for at in range(start[word], end[word]):
                joined[size] = chars[at]
                size += 1
        size += 1
    return size


def hash_keys(keys: Strings) -> tuple[Array, Array]:
    """Returns the hash of each key, and its shift: the hash of key `a b` is `hash(a) * shift(b) + hash(b)`."""
    hashes, shifts = np.empty(len(keys.start), np.uint64), np.empty(len(keys.start), np.uint64)
    _hash_keys(keys.chars, keys.start, keys.end, hashes, shifts)
    return hashes, shifts


@kernel
def _hash_keys(chars: Array, start: Array, end: Array, hashes: Array, shifts: Array) -> None:
    for key in range(len(start)):
        value, shift = np.uint64(0), np.uint64(1)
        part_start = wide(start[key])
        for at in range(start[key], end[key] + 1):
            if at == end[key] or chars[at] == _SPACE:
                if at > part_start:
                    value = value * _BASE + hash_chars(chars, part_start, at)
                    shift *= _BASE
                part_start = at + 1
        hashes[key], shifts[key] = value, shift


def hash_texts(keys: Sequence[str]) -> Array:
    """Returns the hashes of keys given as text."""
    return hash_keys(Strings.of(keys))[0]


@cache
def sorted_key_hashes(keys: frozenset[str]) -> Array:
    return np.sort(hash_texts(list(keys)))
