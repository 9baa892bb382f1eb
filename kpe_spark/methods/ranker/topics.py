"""This module sorts the ranker's features into topics, and words what each topic says about one candidate."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.reasons import Scored, counted, listed, times
from kpe_spark.methods.ranker.features.second_pass.shortlist import Shortlist
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.words import CONTENT


@dataclass(frozen=True)
class Facts:
    case: Scored
    shortlist: Shortlist
    candidate: int
    values: dict[str, float]  # of every feature that it has

    @property
    def tokens(self) -> Array:
        """Gives the tokens of the candidate's first occurrence."""
        candidates = self.case.context.candidates
        return candidates.first[self.candidate] + np.arange(int(candidates.length[self.candidate]))

    @property
    def terms(self) -> Array:
        batch = self.case.batch
        return batch.terms.ids[self.tokens[batch.role[self.tokens] == CONTENT]]

    @property
    def count(self) -> int:
        return int(self.case.context.candidates.count[self.candidate])


def _frequency(facts: Facts) -> str:
    return f"occurs {times(facts.count)}"


def _word_frequency(facts: Facts) -> str:
    counts = facts.case.batch.term_count[facts.terms]
    if len(counts) == 1:
        return f"its word occurs {times(counts[0])} in all"
    least, most = int(counts.min()), int(counts.max())
    return f"its words occur {times(most)} each" if least == most else f"its words occur {least:,} to {most:,} times"


def _position(facts: Facts) -> str:
    return f"first occurs {facts.case.place_of(facts.tokens[0])}"


def _title(facts: Facts) -> str:
    if facts.values["in_title"]:
        return "is in the title"
    return "shares words with the title" if facts.values["word_in_title_max"] else "has no word of the title"


def _sections(facts: Facts) -> str:
    found = facts.case.sections_of(facts.candidate)
    return f"occurs in {listed(found)}" if found else "occurs only in the body"


def _nesting(facts: Facts) -> str:
    whole = round(facts.values["whole_phrase"] * facts.count)
    if whole in (0, facts.count):
        return "stands as a whole phrase" if whole else "is only ever part of a longer phrase"
    return f"stands as a whole phrase {times(whole)} in {facts.count:,}"


def _neighbours(facts: Facts) -> str:
    first, end, starts = facts.tokens[0], facts.tokens[-1] + 1, np.append(facts.case.batch.sentence_start, True)
    before = "the start of a sentence" if starts[first] else facts.case.quoted(first - 1)
    after = "the end of the sentence" if starts[end] else facts.case.quoted(end)
    return f"the words around it, {'such as ' * (facts.count > 1)}{before} and {after}"


def _grammar(facts: Facts) -> str:
    form = facts.case.grammar(facts.tokens[0], len(facts.tokens))
    return f"has the form {form}" if len(facts.tokens) > 1 else f"is a single {form}"


def _spelling(facts: Facts) -> str:
    traits = {
        "capitalised_mean": "capitals",
        "acronym_mean": "an acronym",
        "hyphenated_mean": "a hyphen",
        "with_digit_or_symbol_mean": "a digit or symbol",
        "acronym_count": "an acronym that the text gives it",
    }
    found = [trait for feature, trait in traits.items() if facts.values.get(feature)]
    letters = counted(np.expm1(facts.values["word_length_max"]), "letter")
    return f"has {listed([*found, f'a word of {letters}'])}"


def _rarity(facts: Facts) -> str:
    context = facts.case.context
    table, key_hash = context.table("idf"), context.candidates.key_hash[[facts.candidate]]
    rarest = int(table.df[facts.case.batch.words.key_hash[facts.case.batch.word[facts.tokens]]].min())
    own = int(table.df[key_hash][0])
    words = f", and its rarest word in {rarest:,}" if len(facts.terms) > 1 else ""
    return f"the IDF table has it in {own:,} of {table.documents:,} documents{words}"


def _familiarity(facts: Facts) -> str:
    own, word = (np.expm1(facts.values[name]) for name in ("keyphrase_count", "word_keyphrase_count_max"))
    if round(own) or not round(word):
        return f"is known as a keyphrase from {counted(own, 'training document')}"
    return f"is not known as a keyphrase, but a word of it is, from {counted(word, 'training document')}"


def _end_words(facts: Facts) -> str:
    first, last = (facts.case.quoted(token) for token in facts.tokens[[0, -1]])
    alike = f"phrases that begin like {first} and end like {last}" if len(facts.tokens) > 1 else f"words like {last}"
    return f"how often labellers choose {alike}"


def _meaning(facts: Facts) -> str:
    nearer = "nearer to" if facts.values["nearer_text"] > 0 else "further from"
    return f"its meaning is {nearer} the whole text's than that of the average rival"


def _rivals(facts: Facts) -> str:
    shortlist, terms = facts.shortlist, facts.case.batch.terms.ids
    for rival, first, end in zip(shortlist.chosen, shortlist.first, shortlist.end, strict=True):
        if rival != facts.candidate and np.isin(facts.terms, terms[first:end]).any():
            return f"how it compares with phrases that share its words, such as {facts.case.name_of(rival)}"
    return "shares no word with another likely phrase"


def _standing(facts: Facts) -> str:
    place = facts.shortlist.chosen.tolist().index(facts.candidate) + 1
    return f"is number {place} of {len(facts.case.context.candidates):,} candidates in the first pass"


def _kind_of_text(facts: Facts) -> str:
    return f"stands in a text of {counted(len(facts.case.batch.word), 'token')}"


# A feature is of the first topic whose pattern matches the start of its name.
TOPICS: dict[str, tuple[str, Callable[[Facts], str]]] = {
    "kind of text": (r"text_|document_length", _kind_of_text),
    "standing": (r"first_pass_", _standing),
    "rivals": (r"best_|all_|word_votes", _rivals),
    "meaning": (r"near|head_near|first_word_near", _meaning),
    "nesting": (r"extended_|share_of_(head|opening)|(count_as_)?whole_|after_(modifier|noun)|before_noun", _nesting),
    "neighbours": (r"after_|before_|opens_sentence|\w*word_(before|after)_", _neighbours),
    "end words": (r"\w*(first|last)_word_", _end_words),
    "familiarity": (r"(word_)?keyphrase_count|\w+_phrase_(surprise|expected)", _familiarity),
    "title": (r"(word_)?in_title", _title),
    "sections": (f"in_({'|'.join(section.name.lower() for section in Section)})", _sections),
    "position": (r"(word_)?(first_|early_)|\w+_position|count_in_first|place_in", _position),
    "rarity": (r"(word_)?(title_)?df|(word_)?tfidf|word_has_vector", _rarity),
    "word frequency": (r"(share_of_)?word_count", _word_frequency),
    "frequency": (r"count", _frequency),
    "grammar": (r"begins_with|has_|ends_with|length_", _grammar),
    "spelling": (r"word_length|capitalised|(defined_)?acronym|hyphenated|with_digit", _spelling),
}


@cache
def topic_of(feature: str) -> str:
    [topic, *_] = (topic for topic, (pattern, _) in TOPICS.items() if re.match(pattern, feature))
    return topic
