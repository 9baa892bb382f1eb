"""A batch holds analysed documents in flat arrays, with one item for each token."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kpe_spark.kernels.arrays import Array, Distinct, number_distinct, offsets_at, owners
from kpe_spark.text.language import Language
from kpe_spark.text.strings import Strings
from kpe_spark.text.tagger import Tagger, load_tagger
from kpe_spark.text.tags import NNP
from kpe_spark.text.words import CONTENT, Words

MAX_DOCUMENT_LENGTH = 20_000_000  # code points, title and text together
BATCH_LENGTH = 1_000_000  # enough to spread the cost of each call, and little enough to stay in the processor's cache


@dataclass(frozen=True)
class Batch:
    language: Language
    fields: Strings  # the title of document d is field 2d, and its text field 2d + 1
    tokens: Strings  # slices of the same characters
    token_offsets: Array  # for each document, its tokens
    words: Words
    word: Array
    opening: Array  # its first character
    section: Array
    sentence_start: Array
    case: Array
    role: Array

    @property
    def document_count(self) -> int:
        return len(self.token_offsets) - 1

    @cached_property
    def document(self) -> Array:
        return owners(self.token_offsets)

    @cached_property
    def sentence_offsets(self) -> Array:
        return offsets_at(self.sentence_start)

    @cached_property
    def terms(self) -> Distinct:
        """Numbers the tokens of each document by stem."""
        return number_distinct(self.words.key_hash.take(self.word), self.token_offsets)

    @cached_property
    def term_count(self) -> Array:
        return np.bincount(self.terms.ids).astype(np.float32)

    @cached_property
    def tag(self) -> Array:
        tags = self.tagged_by(load_tagger(self.language.tagger))
        tags[(self.role == CONTENT) & (self.words.role != CONTENT).take(self.word)] = NNP  # IT, WHO
        return tags

    def tagged_by(self, model: Tagger) -> Array:
        return model.tag(self.sentence_offsets, self.word, self.words, self.case)
