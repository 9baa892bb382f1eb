"""This module tells whether a document is in the language that it was analysed in."""

from kpe_spark.kernels.arrays import Array, group_sums
from kpe_spark.text.batch import Batch
from kpe_spark.text.words import CAPITALISED, HAS_LETTER, NOT_A_WORD, NOT_LATIN, NUMBER


def seems_foreign(batch: Batch) -> Array:
    """Tells for each document whether most of its letters, or of its function words, are another language's."""
    words, language = batch.words, batch.language

    def total(of_word: Array) -> Array:
        return group_sums(of_word.take(batch.word), batch.token_offsets)

    length = words.folded.end - words.folded.start
    not_latin = words.traits & NOT_LATIN > 0
    latin = (words.traits & HAS_LETTER > 0) & ~not_latin
    own = total((words.role > NUMBER) & (words.role != NOT_A_WORD))
    foreign = total(
        words.among(language.lexicon.foreign_function_words) & ((words.traits & CAPITALISED == 0) | (length > 2))
    )
    lead = total(length * latin - length * not_latin)
    return (lead < 0 if language.latin_script else lead > 0) | ((foreign >= 2) & (foreign > own))
