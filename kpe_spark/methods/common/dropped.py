"""This module tells which rule keeps a phrase of the text from being a candidate."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kpe_spark.candidates import phrases
from kpe_spark.candidates.noun_groups import LONGEST_RUN
from kpe_spark.candidates.spans import MAX_WORDS, span_hashes
from kpe_spark.candidates.word_classes import ADJECTIVE, NOUN, word_classes
from kpe_spark.methods.common.reasons import Scored
from kpe_spark.text.words import CONTENT, GENITIVE, NOT_A_WORD, NUMBER, POSSESSIVE


class Rule(NamedTuple):
    name: str
    reason: str


Check = Callable[[Scored, int, int], Iterator[Rule]]  # of one occurrence: its first token and its length

ONLY_METADATA = Rule("metadata", "It occurs only among the authors, acknowledgements or references.")


def unusable(case: Scored, first: int, length: int) -> Iterator[Rule]:
    """Yields the rules by which no method, and no vocabulary, lets a phrase through."""
    batch, tokens = case.batch, np.arange(first, first + length)
    if batch.sentence_start[tokens[1:]].any():
        yield Rule("sentence", "Its words are not in one sentence.")
    for token in tokens[batch.words.among(case.stop_words)[batch.word[tokens]]]:
        yield Rule("stop-word", f"{case.quoted(token)} is one of your stop words.")
    for token in tokens[(batch.role[tokens] == NOT_A_WORD) & (batch.words.role[batch.word[tokens]] != NOT_A_WORD)]:
        yield Rule("apparatus", f"{case.quoted(token)} is taken for part of a formula, citation, label or notice.")
    if not (batch.role[tokens] == CONTENT).any():
        yield Rule("no-content", "It has only stop words, numbers, addresses or punctuation.")


def dropping_rule(case: Scored, checks: Sequence[Check], occurrences: list[tuple[int, int]]) -> Rule:
    """Returns the rule that drops the occurrence that gets furthest."""
    for check in (unusable, _punctuation, *checks):
        broken = {occurrence: next(check(case, *occurrence), None) for occurrence in occurrences}
        if not (occurrences := [occurrence for occurrence, rule in broken.items() if not rule]):
            return next(filter(None, broken.values()))
    return Rule("grammar", "This method takes no such phrase as a candidate.")


def _punctuation(case: Scored, first: int, length: int) -> Iterator[Rule]:
    for place in np.flatnonzero(case.batch.role[first : first + length] == NOT_A_WORD).tolist():
        yield Rule("punctuation", f"{case.quoted(first + place)} is no word, and ends a phrase.")


def shape(longest: int, inner_role: int) -> Check:
    """Returns the check for spans that `find_spans` gives with these limits."""

    def check(case: Scored, first: int, length: int) -> Iterator[Rule]:
        role = case.batch.role[first : first + length]
        for place in np.flatnonzero(role > inner_role).tolist():
            yield Rule("stop-word", f"{case.quoted(first + place)} is a stop word, which no candidate holds.")
        for place in (place for place in (0, length - 1) if role[place] > NUMBER):
            yield Rule("stop-word", f"No candidate begins or ends with {case.quoted(first + place)}.")
        if np.count_nonzero(role > POSSESSIVE) > 1:
            link = f'"{case.batch.language.lexicon.genitive}"' if inner_role == GENITIVE else "preposition"
            yield Rule("stop-word", f"A candidate holds at most one {link}.")
        if length > longest:
            yield Rule("length", f"It has {length} tokens, and a candidate at most {longest}.")

    return check


def _merits(case: Scored, first: int, length: int) -> Iterator[Rule]:
    weighed, [own] = phrases.weigh(case.batch), span_hashes(case.batch, np.array([first]), np.array([length]))[0]
    [merits] = weighed.merits[weighed.spans.key_hash[weighed.distinct.first] == own]
    if not merits & phrases.NOUN_PHRASE:
        yield Rule("grammar", f"It never reads as a noun phrase: it is tagged {case.grammar(first, length)}.")
    if not merits & phrases.ON_THE_SUBJECT:
        yield ONLY_METADATA
    yield Rule("late", f"It occurs only once, after the first {phrases.EARLY_TOKENS} tokens and in no heading.")


def whole_runs(case: Scored, first: int, length: int, literal: bool = False) -> Iterator[Rule]:
    """Names a rule for any phrase, where the method takes whole runs of nouns and adjectives."""
    found, classes = case.context.candidates, word_classes(case.batch, literal)[first : first + length]
    around = (found.occurrence_first <= first) & (found.occurrence_first + found.occurrence_length >= first + length)
    if around.any():
        longest = np.argmax(found.occurrence_length * around)
        longer = case.quoted(found.occurrence_first[longest], found.occurrence_length[longest])
        yield Rule("part", f"It is only part of {longer}, and this method takes whole phrases.")
    tagged = f"it is tagged {case.grammar(first, length)}"
    if (classes > ADJECTIVE).any() or classes[0 if case.batch.language.patterns.adjectives_follow else -1] != NOUN:
        yield Rule("grammar", f"It does not fit this method's pattern of adjectives and nouns: {tagged}.")
    vague = "" if literal else " open with a vague adjective,"
    limits = f"It may be part of a longer one,{vague} or stand in a run of over {LONGEST_RUN}."
    yield Rule("grammar", f"It is no whole phrase for this method: {tagged}. {limits}")


NOUN_PHRASE_CHECKS = (shape(MAX_WORDS, GENITIVE), _merits)  # for the candidates of `find_candidates`
