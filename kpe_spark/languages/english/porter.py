"""This is Porter's stemmer, compiled, with the extensions that NLTK's PorterStemmer applies by default."""

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import helper

_WIDTH = 26
_FIRST_BY_LETTER = 2
_A, _E, _I, _L, _O, _S, _T, _U, _W, _X, _Y, _Z = map(ord, "aeilostuwxyz")


def _rules(listed: str) -> Array:
    """Turns `suffix>replacement` pairs into rows of two length-prefixed strings, grouped by their last letter."""
    rules = [rule.split(">") for rule in listed.split()]
    letters = [suffix[-1] for suffix, _ in rules]
    rules.sort(key=lambda rule: letters.index(rule[0][-1]))
    table = np.zeros((len(rules), 3, _WIDTH), np.uint8)
    table[0, _FIRST_BY_LETTER] = len(rules)
    for number, rule in reversed(list(enumerate(rules))):
        table[0, _FIRST_BY_LETTER, ord(rule[0][-1]) - _A] = number
        for cell, text in zip(table[number], rule, strict=False):
            cell[: len(text) + 1] = [len(text), *text.encode()]
    return table


_WHOLE_WORDS = _rules(
    "sky>sky skies>sky dying>die lying>lie tying>tie news>news innings>inning inning>inning outings>outing "
    "outing>outing cannings>canning canning>canning howe>howe proceed>proceed exceed>exceed succeed>succeed"
)
_PLURALS = _rules("sses>ss ies>i ss>ss s>")
_PARTICIPLES = _rules("ied>i eed>ee ed> ing>")
_IED, _EED = 0, 1
_RESTORED_E = _rules("at>ate bl>ble iz>ize")
_STEP_2 = _rules(
    "alli>al logi>log ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble entli>ent eli>e ousli>ous "
    "ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble "
    "fulli>ful"
)
_ALLI, _LOGI = 0, 1
_STEP_3 = _rules("icate>ic ative> alize>al iciti>ic ical>ic ful> ness>")
_STEP_4 = _rules("ion> al> ance> ence> er> ic> able> ible> ant> ement> ment> ent> ou> ism> ate> iti> ous> ive> ize>")
_ION = 0


@helper
def stem(word: Array, length: int) -> int:
    """Stems the lower-case `word[:length]` in place, and returns its new length, which is never greater."""
    rule = _match(word, length, _WHOLE_WORDS)
    if rule >= 0 and _WHOLE_WORDS[rule, 0, 0] == length:
        return _replace(word, length, _WHOLE_WORDS, rule)
    if length <= 2:
        return length
    length = _step_1(word, length)
    length = _step_2(word, length)

    rule = _match(word, length, _STEP_3)
    if rule >= 0 and _measure(word, length - _STEP_3[rule, 0, 0]) > 0:
        length = _replace(word, length, _STEP_3, rule)

    rule = _match(word, length, _STEP_4)
    if rule >= 0:
        rest = length - _STEP_4[rule, 0, 0]
        if _measure(word, rest) > 1 and (rule != _ION or word[rest - 1] in (_S, _T)):
            length = rest

    if word[length - 1] == _E:
        measure = _measure(word, length - 1)
        if measure > 1 or (measure == 1 and not _ends_cvc(word, length - 1)):
            length -= 1
    if length > 1 and word[length - 1] == _L and word[length - 2] == _L and _measure(word, length - 1) > 1:
        length -= 1
    return length


@helper
def _step_1(word: Array, length: int) -> int:
    rule = _match(word, length, _PLURALS)
    if rule >= 0:
        short_ies = length == 4 and word[1] == _I and word[2] == _E  # ties > tie
        length = 3 if short_ies else _replace(word, length, _PLURALS, rule)

    rule = _match(word, length, _PARTICIPLES)
    if rule == _IED:
        length -= 1 if length == 4 else 2
    elif rule == _EED:
        length -= 1 if _measure(word, length - 3) > 0 else 0
    elif rule >= 0 and _has_vowel(word, length - _PARTICIPLES[rule, 0, 0]):
        length -= _PARTICIPLES[rule, 0, 0]
        rule = _match(word, length, _RESTORED_E)
        if rule >= 0:
            length = _replace(word, length, _RESTORED_E, rule)
        elif length > 1 and word[length - 1] == word[length - 2] and _is_consonant(word, length - 1):
            length -= 0 if word[length - 1] in (_L, _S, _Z) else 1
        elif _measure(word, length) == 1 and _ends_cvc(word, length):
            word[length] = _E
            length += 1

    if length > 2 and word[length - 1] == _Y and _is_consonant(word, length - 2):
        word[length - 1] = _I
    return length


@helper
def _step_2(word: Array, length: int) -> int:
    rule = _ALLI
    while rule == _ALLI:  # what is left of -ally may end in another suffix
        rule = _match(word, length, _STEP_2)
        if rule < 0 or _measure(word, length - _STEP_2[rule, 0, 0] + (rule == _LOGI)) == 0:
            break
        length = _replace(word, length, _STEP_2, rule)
    return length


@helper
def _match(word: Array, length: int, rules: Array) -> int:
    """Returns the first rule whose suffix the word has, or -1."""
    last = word[length - 1] if length else 0
    for rule in range(rules[0, _FIRST_BY_LETTER, last - _A] if _A <= last <= _Z else len(rules), len(rules)):
        size = rules[rule, 0, 0]
        if rules[rule, 0, size] != last:
            break
        matched = 0
        while matched < size <= length and word[length - 1 - matched] == rules[rule, 0, size - matched]:
            matched += 1
        if matched == size:
            return rule
    return -1


@helper
def _replace(word: Array, length: int, rules: Array, rule: int) -> int:
    length -= rules[rule, 0, 0]
    for index in range(rules[rule, 1, 0]):
        word[length + index] = rules[rule, 1, index + 1]
    return length + rules[rule, 1, 0]


@helper
def _follows_as_consonant(char: int, after_consonant: bool) -> bool:
    return not after_consonant if char == _Y else char not in (_A, _E, _I, _O, _U)


@helper
def _is_consonant(word: Array, at: int) -> bool:
    consonant = False
    for index in range(at + 1):
        consonant = _follows_as_consonant(word[index], consonant)
    return consonant


@helper
def _has_vowel(word: Array, length: int) -> bool:
    return length > 0 and (_measure(word, length) > 0 or not _is_consonant(word, length - 1))


@helper
def _measure(word: Array, length: int) -> int:
    """Returns Porter's m, which is how often a consonant follows a vowel."""
    measure, consonant = 0, False
    for index in range(length):
        after_vowel = index > 0 and not consonant
        consonant = _follows_as_consonant(word[index], consonant)
        measure += after_vowel and consonant
    return measure


@helper
def _ends_cvc(word: Array, length: int) -> bool:
    if length < 2 or _is_consonant(word, length - 2) or not _is_consonant(word, length - 1):
        return False
    return length == 2 or (_is_consonant(word, length - 3) and word[length - 1] not in (_W, _X, _Y))
