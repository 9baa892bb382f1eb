"""Which rule keeps a phrase of the text from being a candidate."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kpe_spark.candidates import phrases, rules
from kpe_spark.candidates.noun_groups import LONGEST_RUN
from kpe_spark.candidates.noun_phrases import ADJECTIVE, NOUN, word_classes
from kpe_spark.candidates.spans import MAX_WORDS, span_hashes
from kpe_spark.explain.case import Case, candidate_at
from kpe_spark.methods import hulth
from kpe_spark.methods.kim_kan.method import KimKan
from kpe_spark.methods.ranker.method import Ranker
from kpe_spark.methods.tfidf import Tfidf
from kpe_spark.text.words import CONTENT, GENITIVE, NOT_A_WORD, NUMBER, POSSESSIVE, PREPOSITION


class Rule(NamedTuple):
    name: str
    reason: str


Check = Callable[[Case, int, int], Iterator[Rule]]  # of one occurrence: its first token and its length

ONLY_METADATA = Rule("metadata", "It occurs only among the authors, acknowledgements or references.")
_PAPERS_RULES = {
    rules.FREQUENCY: "Rule 1 drops a single word that occurs only once.",
    rules.LENGTH: "Rule 2 allows three words, or four with a preposition.",
}


def unusable(case: Case, first: int, length: int) -> Iterator[Rule]:
    """What no method, and no vocabulary, lets through."""
    batch, tokens = case.batch, np.arange(first, first + length)
    if batch.sentence_start[tokens[1:]].any():
        yield Rule("sentence", "Its words are not in one sentence.")
    for token in tokens[batch.words.among(case.pipeline.stop_words)[batch.word[tokens]]]:
        yield Rule("stop-word", f"{case.quoted(token)} is one of your stop words.")
    for token in tokens[(batch.role[tokens] == NOT_A_WORD) & (batch.words.role[batch.word[tokens]] != NOT_A_WORD)]:
        yield Rule("apparatus", f"{case.quoted(token)} is taken for part of a formula, citation, label or notice.")
    if not (batch.role[tokens] == CONTENT).any():
        yield Rule("no-content", "It has only stop words, numbers, addresses or punctuation.")


def dropping_rule(case: Case, occurrences: list[tuple[int, int]]) -> Rule:
    """That of the occurrence that gets furthest."""
    method = case.pipeline.method
    checks: list[Check] = [unusable, _punctuation]
    if isinstance(method, Ranker | Tfidf):
        checks += [_shape(MAX_WORDS, GENITIVE, f'"{case.batch.language.lexicon.genitive}"'), _merits]
    elif isinstance(method, hulth.Hulth):
        checks += [_shape(hulth.MAX_WORDS, PREPOSITION, "preposition")]
    elif isinstance(method, KimKan):
        checks += [_papers_rules]
    for check in checks:
        broken = {occurrence: next(check(case, *occurrence), None) for occurrence in occurrences}
        if not (occurrences := [occurrence for occurrence, rule in broken.items() if not rule]):
            return next(filter(None, broken.values()))
    return _pattern(case, *occurrences[0])


def _punctuation(case: Case, first: int, length: int) -> Iterator[Rule]:
    for place in np.flatnonzero(case.batch.role[first : first + length] == NOT_A_WORD).tolist():
        yield Rule("punctuation", f"{case.quoted(first + place)} is no word, and ends a phrase.")


def _shape(longest: int, inner_role: int, link: str) -> Check:
    def check(case: Case, first: int, length: int) -> Iterator[Rule]:
        role = case.batch.role[first : first + length]
        for place in np.flatnonzero(role > inner_role).tolist():
            yield Rule("stop-word", f"{case.quoted(first + place)} is a stop word, which no candidate holds.")
        for place in (place for place in (0, length - 1) if role[place] > NUMBER):
            yield Rule("stop-word", f"No candidate begins or ends with {case.quoted(first + place)}.")
        if np.count_nonzero(role > POSSESSIVE) > 1:
            yield Rule("stop-word", f"A candidate holds at most one {link}.")
        if length > longest:
            yield Rule("length", f"It has {length} tokens, and a candidate at most {longest}.")

    return check


def _merits(case: Case, first: int, length: int) -> Iterator[Rule]:
    weighed, [own] = phrases.weigh(case.batch), span_hashes(case.batch, np.array([first]), np.array([length]))[0]
    [merits] = weighed.merits[weighed.spans.key_hash[weighed.distinct.first] == own]
    if not merits & phrases.NOUN_PHRASE:
        yield Rule("grammar", f"It never reads as a noun phrase: it is tagged {case.grammar(first, length)}.")
    if not merits & phrases.ON_THE_SUBJECT:
        yield ONLY_METADATA
    yield Rule("late", f"It occurs only once, after the first {phrases.EARLY_TOKENS} tokens and in no heading.")


def _papers_rules(case: Case, first: int, length: int) -> Iterator[Rule]:
    """Kim & Kan's rules are tried again with some changed, fewest first."""
    given = set(case.pipeline.settings["rules"])
    changes = [({number}, f"rule-{number}", reason) for number, reason in _PAPERS_RULES.items() if number in given]
    for number in sorted({rules.POSSESSIVE_ALTERNATION, rules.NOUN_PHRASE, rules.PREPOSITIONAL} - given):
        changes.append(({number}, f"rule-{number}", f"It needs Rule {number}, which --rules leaves out."))
    for changed, name, reason in changes:
        if candidate_at(rules.select_candidates(case.batch, tuple(sorted(given ^ changed))), first, length) is not None:
            yield Rule(name, reason)


def _pattern(case: Case, first: int, length: int) -> Rule:
    """For methods that take whole runs of nouns and adjectives."""
    found, classes = case.context.candidates, word_classes(case.batch)[first : first + length]
    around = (found.occurrence_first <= first) & (found.occurrence_first + found.occurrence_length >= first + length)
    if around.any():
        longest = np.argmax(found.occurrence_length * around)
        longer = case.quoted(found.occurrence_first[longest], found.occurrence_length[longest])
        return Rule("part", f"It is only part of {longer}, and this method takes whole phrases.")
    tagged = f"it is tagged {case.grammar(first, length)}"
    if (classes > ADJECTIVE).any() or classes[-1] != NOUN:
        return Rule("grammar", f"It does not fit this method's pattern of adjectives and nouns: {tagged}.")
    limits = f"It may be part of a longer one, open with a vague adjective, or stand in a run of over {LONGEST_RUN}."
    return Rule("grammar", f"It is no whole phrase for this method: {tagged}. {limits}")
