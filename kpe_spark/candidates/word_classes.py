"""The papers' methods build their phrases from these six classes of token."""

import numpy as np

from kpe_spark.candidates.phrases import lenient_tags
from kpe_spark.kernels.arrays import Array
from kpe_spark.text import words
from kpe_spark.text.batch import Batch
from kpe_spark.text.tags import IN, JJ, NNP, POS

NOUN, ADJECTIVE, OF, PREPOSITION, POSSESSIVE, OTHER = range(6)


def word_classes(batch: Batch, literal: bool = False) -> Array:
    """Returns the class of each token.

    Unless `literal`, a word that is spelled like a name is a noun, and a participle may be an adjective or a noun.
    """
    content, language = batch.role == words.CONTENT, batch.language
    tag, participles = (batch.tag, None) if literal else (lenient_tags(batch), language.patterns.participles)
    as_adjective, as_noun = participles(tag, batch.sentence_start) if participles else (False, False)
    opens_clause = batch.words.among(language.lexicon.subordinators)[batch.word]

    classes = np.full(len(tag), OTHER, np.uint8)
    classes[content & ((tag == JJ) | as_adjective)] = ADJECTIVE
    classes[content & ((tag <= NNP) | as_noun)] = NOUN
    classes[(tag == IN) & (batch.role != words.NOT_A_WORD) & ~opens_clause] = PREPOSITION
    classes[batch.role == words.GENITIVE] = OF
    classes[(tag == POS) & ~content] = POSSESSIVE
    return classes
