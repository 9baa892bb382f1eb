"""This module says what an English noun phrase looks like."""

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.text.language import PhrasePatterns, word_set
from kpe_spark.text.tags import DT, JJ, NNP, NOUNS, PRP, PUNCT, RB, VB, VBG, VBN

_VAGUE_ADJECTIVES = word_set("""
    new novel recent latest current present previous prior past earlier future next last first second third former
    latter following subsequent further additional existing modern traditional conventional classic original emerging
    different various certain particular specific similar distinct separate respective corresponding related relevant
    given proposed presented obtained developed derived chosen specified required desired resulting resultant called
    so-called known well-known well-established underlying actual entire whole overall typical usual alternative
    main major minor key basic essential important significant considerable substantial remarkable interesting
    good better best great greater larger smaller wider broader excellent poor superior improved satisfactory
    successful useful valuable promising powerful popular widespread efficient effective practical realistic
    simple simpler easy straightforward difficult complicated sophisticated brief detailed extensive comprehensive
    preliminary possible potential available appropriate suitable proper reasonable serious little enough numerous
""")

# Each ending has its spellings in the singular. Stored models know the endings by place, so add only at the end.
_SUFFIXES = (
    *("ion", "ics", "ment", "ity|itie", "ness", "ance|ence", "ism", "ure", "ogy|ogie", "er|or", "ist", "ing"),
    *("ed", "al", "ic", "ive", "able|ible", "ous", "ary|ory|arie|orie", "ant|ent", "ful|less"),
)


def participles(tag: Array, sentence_start: Array) -> tuple[Array, Array]:
    """Finds the participles that act as adjectives, and those that act as nouns, as in "distributed computing"."""
    before = np.where(sentence_start, PUNCT, np.roll(tag, 1))
    after = np.where(np.roll(sentence_start, -1), PUNCT, np.roll(tag, -1))
    attributive = ((tag == VBN) | (tag == VBG)) & (after <= JJ) & (before > NNP) & ~np.isin(before, (VB, RB))
    attributive &= (tag == VBN) | (before == DT) | (before == JJ)  # after a preposition a gerund takes an object
    return attributive, (tag == VBG) & (before <= JJ) & (after > JJ) & ~np.isin(after, (DT, PRP))


PATTERNS = PhrasePatterns(
    last_tags=(*NOUNS, VBG),
    participles=participles,
    vague_adjectives=_VAGUE_ADJECTIVES,
    suffixes=rf".{{2,}}?(?:{'|'.join(f'({spellings})' for spellings in _SUFFIXES)})s?",
)
