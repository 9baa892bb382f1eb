"""Whether a document is in English."""

from kpe_spark.kernels.arrays import Array, group_sums
from kpe_spark.text.batch import Batch
from kpe_spark.text.english.lexicon import FOREIGN_FUNCTION_WORDS
from kpe_spark.text.words import CAPITALISED, HAS_LETTER, NOT_A_WORD, NOT_LATIN, NUMBER


def seems_foreign(batch: Batch) -> Array:
    """For each document: is it mostly in another script, or are its function words mostly another language's?"""
    words = batch.words

    def total(of_word: Array) -> Array:
        return group_sums(of_word.take(batch.word), batch.token_offsets)

    length = words.folded.end - words.folded.start
    not_latin = words.traits & NOT_LATIN > 0
    latin = (words.traits & HAS_LETTER > 0) & ~not_latin
    english = total((words.role > NUMBER) & (words.role != NOT_A_WORD))
    foreign = total(words.among(FOREIGN_FUNCTION_WORDS) & ((words.traits & CAPITALISED == 0) | (length > 2)))
    return (total(length * not_latin - length * latin) > 0) | ((foreign >= 2) & (foreign > english))
