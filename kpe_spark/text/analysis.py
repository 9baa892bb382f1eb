"""This module analyses documents, or bare phrases, in a given language."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from kpe_spark.errors import InputError
from kpe_spark.kernels.arrays import Array, offsets_at
from kpe_spark.text.apparatus import find_apparatus
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH, Batch
from kpe_spark.text.characters import BREAK, DIGIT, classify, plainly_spaced
from kpe_spark.text.keys import join_keys
from kpe_spark.text.language import Language
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.sections import find_sections
from kpe_spark.text.sentences import ALL_CAPS, PLAIN, letter_case, sentence_starts
from kpe_spark.text.strings import Strings
from kpe_spark.text.tokens import tokenise
from kpe_spark.text.words import CAPITALISED, CONTENT, HAS_LOWER, HAS_UPPER, NOT_A_WORD, Words, distinct_words


def analyse(
    titles: Sequence[str], texts: Sequence[str], language: Language, stop_words: frozenset[str] = frozenset()
) -> Batch:
    """Analyses documents. `stop_words` are folded words that no phrase may hold, beyond the language's own."""
    lengths = [len(title) + len(text) for title, text in zip(titles, texts, strict=True)]
    if (longest := max(lengths, default=0)) > MAX_DOCUMENT_LENGTH:
        raise InputError(f"A document has {longest:,} characters; the limit is {MAX_DOCUMENT_LENGTH:,}.")
    titles, texts = list(map(plainly_spaced, titles)), list(map(plainly_spaced, texts))
    fields = Strings.of(list(chain.from_iterable(zip(titles, texts, strict=True))))
    classes = classify(fields.chars)
    tokens = tokenise(fields.chars, classes, language.tokens)
    word, words = distinct_words(tokens, classes, language)
    token_offsets = np.append(tokens.start.searchsorted(fields.start[::2]), len(word))

    section, section_starts = _sections(titles, texts, fields, tokens, language)
    sentence_start = sentence_starts(tokens, classes, word, words, language)
    sentence_start[_wrapped_in_heading(section, sentence_start, tokens, classes)] = False
    sentence_start[section_starts] = True
    case = letter_case(offsets_at(sentence_start), word, words)

    role, opening = words.role.take(word), fields.chars.take(tokens.start)
    batch = Batch(
        language=language,
        fields=fields,
        tokens=tokens,
        token_offsets=token_offsets,
        words=words,
        word=word,
        opening=opening,
        section=section,
        sentence_start=sentence_start,
        case=case,
        role=role,
    )
    role[_names_spelled_as_stop_words(batch)] = CONTENT
    role[find_apparatus(batch)] = NOT_A_WORD
    if stop_words:
        role[words.among(stop_words).take(word)] = NOT_A_WORD
    return batch


def phrase_keys(phrases: Sequence[str], language: Language, stemmed: bool = False) -> list[str]:
    """Returns the key that each phrase would have in a document."""
    word, words, offsets = phrase_words(phrases, language, stemmed)
    return join_keys(words.key.take(word), offsets)


def phrase_words(phrases: Sequence[str], language: Language, stemmed: bool = False) -> tuple[Array, Words, Array]:
    """Returns the number of each token's word, the words, and the offsets of each phrase's tokens."""
    strings = Strings.of(phrases)
    classes = classify(strings.chars)
    tokens = tokenise(strings.chars, classes, language.tokens)
    word, words = distinct_words(tokens, classes, language, stemmed)
    return word, words, np.append(tokens.start.searchsorted(strings.start), len(word))


def _sections(
    titles: Sequence[str], texts: Sequence[str], fields: Strings, tokens: Strings, language: Language
) -> tuple[Array, Array]:
    """Returns the section of each token, and the tokens that begin one."""
    with_lines = [document for document, text in enumerate(texts) if "\n" in text]
    inner = [
        (2 * document + 1, start, int(section))
        for document in with_lines
        for start, section in find_sections(texts[document], language, bool(titles[document]))
    ]
    field, offset, inner_sections = np.array(inner, np.int32).reshape(-1, 3).T
    starts = np.concatenate([fields.start, fields.start[field] + offset])
    sections = np.concatenate([np.tile([Section.TITLE, Section.BODY], len(texts)), inner_sections])
    order = np.argsort(starts, kind="stable")  # of two marks at one place, the later stands
    starts, sections = starts[order], sections[order]
    first_token = tokens.start.searchsorted(starts)
    lengths = np.diff(first_token, append=len(tokens.start))
    return np.repeat(sections.astype(np.uint8), lengths), first_token[lengths > 0]


def _wrapped_in_heading(section: Array, sentence_start: Array, tokens: Strings, classes: Array) -> Array:
    """Returns the tokens of titles and headings that follow a word, since a short line there is only wrapped."""
    inside = np.flatnonzero(((section == Section.TITLE) | (section == Section.HEADING)) & sentence_start)
    gap_start, breaks = tokens.end[inside - 1], np.flatnonzero(classes == BREAK).astype(np.int32)
    unbroken = breaks.searchsorted(gap_start) == breaks.searchsorted(tokens.start[inside])
    return inside[(classes[gap_start - 1] <= DIGIT) & unbroken]


def _names_spelled_as_stop_words(batch: Batch) -> Array:
    """Finds stop words that are names.

    IT is one wherever its capitals stand out, while the A of "vitamin A" and the May of "Theresa May" must follow a
    word.
    """
    word, words, case, lexicon = batch.word, batch.words, batch.case, batch.language.lexicon
    acronym = words.among(lexicon.also_acronyms) & (words.traits & (HAS_UPPER | HAS_LOWER) == HAS_UPPER)
    name = words.among(lexicon.also_names) & (words.traits & (CAPITALISED | HAS_LOWER) == CAPITALISED | HAS_LOWER)
    found = np.flatnonzero((acronym | name).take(word))
    stands_alone = (acronym & (words.folded.end - words.folded.start > 1))[word[found]]
    after_a_word = (case[found] == PLAIN) & ~batch.sentence_start[found] & (words.role[word[found - 1]] == CONTENT)
    return found[np.where(stands_alone, case[found] != ALL_CAPS, after_a_word)]
