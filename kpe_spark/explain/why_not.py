"""This module tells what became of a phrase: where it ranked, or what dropped it."""

from typing import NamedTuple, cast

import numpy as np

from kpe_spark.candidates.spans import span_keys
from kpe_spark.errors import SettingsError
from kpe_spark.explain.case import Case
from kpe_spark.methods.common.dropped import ONLY_METADATA, Rule, dropping_rule, unusable
from kpe_spark.methods.common.reasons import candidate_at, listed
from kpe_spark.methods.common.selection import LEFT_OUT
from kpe_spark.text.analysis import analyse, phrase_keys, phrase_words
from kpe_spark.vocabulary.forms import hashed_forms
from kpe_spark.vocabulary.matching import TermCandidates, find_mentions, mentions_among
from kpe_spark.vocabulary.table import Vocabulary

_MOST_OCCURRENCES = 100
_STOP_PHRASE = Rule("stop-phrase", "It is one of your stop phrases.")
_LEFT_OUT = Rule("left-out", "The method leaves it out.")


class Verdict(NamedTuple):
    rule: str
    reason: str
    rank: int | None = None
    score: float | None = None
    candidate: int | None = None  # among those on offer


def why_not(case: Case, phrase: str) -> Verdict:
    phrase = phrase.encode(errors="replace").decode()
    [key] = phrase_keys([phrase], case.batch.language)
    if not any(map(str.isalnum, key)):
        raise SettingsError(f"--why-not takes a phrase, and {phrase!r} has no word.")
    occurrences = _occurrences(case, key)
    if vocabulary := case.pipeline.vocabulary:
        found = _term(case, vocabulary, phrase, key, occurrences)
    else:
        found = _candidate(case, phrase, key, occurrences)
    return Verdict(*found) if isinstance(found, Rule) else _ranked(case, found)


def _candidate(case: Case, phrase: str, key: str, occurrences: list[tuple[int, int]]) -> int | Rule:
    candidates, language = case.context.candidates, case.batch.language
    keys = case.method.equivalent_keys([key], language)
    for candidate, own in enumerate(candidates.keys(case.batch, np.arange(len(candidates)))):
        if own in keys:
            return candidate
    for first, length in occurrences:  # an alternation has given it another key
        if (found := candidate_at(candidates, first, length)) is not None:
            return found
    if keys & case.method.equivalent_keys(case.pipeline.stop_keys, language):
        return _STOP_PHRASE
    return dropping_rule(case, case.explaining.checks, occurrences) if occurrences else _absent(case, phrase)


def _term(case: Case, vocabulary: Vocabulary, phrase: str, key: str, occurrences: list[tuple[int, int]]) -> int | Rule:
    asked = analyse([phrase], [""], case.batch.language)
    whole = np.array([0]), np.array([len(asked.word)])
    named = mentions_among(vocabulary, asked, *whole, hashed_forms(asked.words, asked.language)).term
    if not len(named):
        return Rule("vocabulary", "It is no label of the vocabulary.")
    if len(offered := np.flatnonzero(cast(TermCandidates, case.offered.candidates).term == named[0])):
        return int(offered[0])
    mentions = find_mentions(vocabulary, case.batch)
    own = mentions.take(mentions.term == named[0])
    if {key, *vocabulary.label_keys.take(named), *span_keys(case.batch, *own[:2])} & case.pipeline.stop_keys:
        return _STOP_PHRASE
    if len(own.term):
        return ONLY_METADATA
    [label] = vocabulary.labels.take(named)
    if not occurrences:
        return Rule("absent", f'No label of the term "{label}" is in the text.')
    faults = [next(unusable(case, *occurrence), None) for occurrence in occurrences]
    if all(faults):
        return cast(Rule, faults[0])
    first, length = occurrences[faults.index(None)]
    why = "it is another word with that stem, a verb, an adjective or another term's label; an acronym needs capitals"
    return Rule("form", f'The text has {case.quoted(first, length)}, which does not count as "{label}": {why}.')


def _ranked(case: Case, candidate: int) -> Verdict:
    pipeline, score = case.pipeline, float(case.offered_scores[candidate])
    if score == LEFT_OUT:
        why = case.explaining.left_out
        return Verdict(*(why(case, case.method, candidate) if why else _LEFT_OUT), candidate=candidate)
    ranking = case.selected(len(case.offered_scores)).candidate.tolist()
    rank, returned = ranking.index(candidate) + 1, len(case.returned.candidate)
    if rank <= returned:
        rule, outcome = "returned", "and is returned"
    elif pipeline.min_score is not None and score < pipeline.min_score:
        rule, outcome = "min-score", f"below --min-score {pipeline.min_score:g}"
    else:
        rule, outcome = "top-k", f"and --top-k {pipeline.top_k or 'auto'} ends at {returned:,}"
    reason = f"It ranks {rank:,} of {len(ranking):,} with a score of {score:.2g}, {outcome}."
    return Verdict(rule, reason, rank, score, candidate)


def _occurrences(case: Case, key: str) -> list[tuple[int, int]]:
    """Returns the first token and length of spans with this key, wherever they stand."""
    keys, word, found = case.batch.words.key.to_list(), case.batch.word, []
    opens = np.array([bool(own) and f"{key} ".startswith(f"{own} ") for own in keys], np.bool_)
    for first in np.flatnonzero(opens[word]).tolist():
        rest, end = f"{key} ", first
        while rest and end < len(word) and (not (own := keys[word[end]]) or rest.startswith(f"{own} ")):
            rest, end = rest[len(own) + bool(own) :], end + 1
        if not rest:
            found.append((first, end - first))
    return found[:_MOST_OCCURRENCES]


def _absent(case: Case, phrase: str) -> Rule:
    word, words, _ = phrase_words([phrase], case.batch.language)
    stems = {stem for key in case.batch.words.key.to_list() for stem in key.split()}
    pairs = zip(words.folded.take(word).to_list(), words.key.take(word).to_list(), strict=True)
    if missing := [f'"{written}"' for written, key in pairs if not stems.issuperset(key.split())]:
        return Rule("absent", f"It is not in the text, which lacks {listed(dict.fromkeys(missing))}.")
    return Rule("absent", "Its words are in the text, but not side by side in this order, or only inside a compound.")
