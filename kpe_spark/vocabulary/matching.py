"""This module finds a vocabulary's terms in a batch, and scores them by a method's candidates."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kpe_spark.candidates.phrases import Candidates, authors_and_venues, lenient_tags
from kpe_spark.candidates.spans import span_hashes
from kpe_spark.kernels.arrays import Array, group_sums, maxima, offsets_of, ranges
from kpe_spark.text.batch import Batch
from kpe_spark.text.keys import hash_texts, sorted_key_hashes
from kpe_spark.text.tags import JJ, VB
from kpe_spark.text.words import CONTENT, HAS_UPPER, INNER_CAPITAL, NOT_A_WORD, is_member
from kpe_spark.vocabulary.forms import ANY_NUMBER, IN_CAPITALS, SPELLING, STEMS, HashedForms, hashed_forms
from kpe_spark.vocabulary.table import IS_WHOLE, Vocabulary

MOST_TOKENS = 32
BORROWED = 0.5  # of its weakest word's score, for a term that is no candidate of the method


class Mentions(NamedTuple):
    first: Array  # a token
    length: Array
    term: Array

    def take(self, indices: Array) -> "Mentions":
        return Mentions(*(array[indices] for array in self))


@dataclass(frozen=True)
class TermCandidates(Candidates):
    """Each document's terms stand in order of id. Their occurrences are those of any label."""

    vocabulary: Vocabulary
    term: Array

    def keys(self, batch: Batch, chosen: Array) -> list[str]:
        return self.vocabulary.label_keys.take(self.term[chosen])


def scored_terms(
    vocabulary: Vocabulary, batch: Batch, candidates: Candidates, scores: Array, stop_keys: frozenset[str]
) -> tuple[TermCandidates, Array]:
    """A term has the best score of its mentions."""
    mentions = find_mentions(vocabulary, batch)
    if stop_keys:
        stopped, (terms, own) = sorted_key_hashes(stop_keys), np.unique(mentions.term, return_inverse=True)
        blocked = is_member(hash_texts(vocabulary.label_keys.take(terms)), stopped)[own]
        mentions = mentions.take(~blocked & ~is_member(span_hashes(batch, *mentions[:2])[0], stopped))
    score = mention_scores(batch, mentions, candidates, scores)

    end = mentions.first + mentions.length
    pair = batch.document[mentions.first] * len(vocabulary) + mentions.term
    order = np.argsort(mentions.first * (MOST_TOKENS + 1) - mentions.length, kind="stable")
    order = order[np.argsort(pair[order], kind="stable")]
    opens = np.diff(pair[order], prepend=-1) > 0
    offsets = np.append(np.flatnonzero(opens), len(order))
    # A label inside a longer one of the same term is no second mention.
    reach = np.maximum.accumulate(np.cumsum(opens) * (len(batch.word) + 1) + end[order])
    distinct = np.diff(reach, prepend=0) > 0
    on_subject = group_sums(~authors_and_venues(batch)[mentions.first[order]], offsets) > 0
    kept = mentions.take(order[distinct & np.repeat(on_subject, np.diff(offsets))])

    document, term = np.divmod(pair[order[opens][on_subject]], len(vocabulary))
    found = TermCandidates(
        document.searchsorted(np.arange(batch.document_count + 1)),
        term.astype(np.uint64),
        offsets_of(group_sums(distinct, offsets)[on_subject]),
        kept.first,
        kept.length,
        vocabulary,
        term,
    )
    return found, maxima(score[order], offsets)[on_subject]


def find_mentions(vocabulary: Vocabulary, batch: Batch) -> Mentions:
    forms = hashed_forms(batch.words, batch.language)
    first, length = _keyed_spans(vocabulary, batch, *forms[STEMS])
    content = offsets_of(batch.role == CONTENT)
    is_verb = (length == 1) & (lenient_tags(batch)[first] == VB)
    kept = (content[first + length] > content[first]) & ~is_verb
    return mentions_among(vocabulary, batch, first[kept], length[kept], forms)


def mentions_among(vocabulary: Vocabulary, batch: Batch, first: Array, length: Array, forms: HashedForms) -> Mentions:
    """Each span is of the term whose label it matches in the strictest form."""
    traits = batch.words.traits.take(batch.word)
    uncased = group_sums(traits & HAS_UPPER > 0, batch.token_offsets) == 0
    capitals = (length == 1) & ((traits[first] & INNER_CAPITAL > 0) | uncased[batch.document[first]])
    term = np.zeros(len(first), np.int64)
    inflects = batch.tag[first + length - 1] != JJ  # "electronic mail" is not about electronics
    tries = [(SPELLING, capitals, IN_CAPITALS), (ANY_NUMBER, capitals, IN_CAPITALS)]
    tries += [(SPELLING, True, 0), (ANY_NUMBER, inflects, 0), (STEMS, True, 0)]
    for form, wanted, salt in tries:
        unknown = np.flatnonzero((term == 0) & wanted)
        hashes = span_hashes(batch, first[unknown], length[unknown], forms[form])[0]
        term[unknown] = vocabulary.terms[form][hashes + np.uint64(salt)]
    return Mentions(first, length, term - 1).take(term > 0)


def _keyed_spans(vocabulary: Vocabulary, batch: Batch, word_hash: Array, word_shift: Array) -> tuple[Array, Array]:
    """Returns the first token and length of each span with a label's stems. Spans grow while some label begins so."""
    words, word = batch.words, batch.word
    has_key = word_shift != 1
    # What the user's stop words and the text's apparatus have struck out stays out.
    usable = (batch.role != NOT_A_WORD) | (words.role == NOT_A_WORD).take(word)
    continues = np.append(usable & ~batch.sentence_start, False)
    of_word = vocabulary.keys[word_hash] * has_key
    first = np.flatnonzero((of_word > 0).take(word) & usable)
    last_word = word[first]
    key_hash, kind, found = word_hash[last_word], of_word[last_word], []
    for length in range(1, MOST_TOKENS + 1):
        whole = np.flatnonzero((kind == IS_WHOLE) & has_key[last_word])
        found.append((first[whole], np.full(len(whole), length)))
        growing = np.flatnonzero((kind > 0) & continues[first + length])
        if not len(growing):
            break
        first = first[growing]
        last_word = word[first + length]
        key_hash = key_hash[growing] * word_shift[last_word] + word_hash[last_word]
        kind = vocabulary.keys[key_hash]
    first, lengths = map(np.concatenate, zip(*found, strict=True))
    return first, lengths


def mention_scores(batch: Batch, mentions: Mentions, candidates: Candidates, scores: Array) -> Array:
    """Gives a mention the score of the candidate with the same tokens.

    Failing that, each word has the score of the best candidate there.
    """
    of_occurrence = np.repeat(scores, candidates.count)
    score, of_token = np.full(len(mentions.first), -np.inf), np.zeros(len(batch.word))
    for length in range(1, int(candidates.occurrence_length.max(initial=0)) + 1):
        occurrences = np.flatnonzero(candidates.occurrence_length == length)
        first, own = candidates.occurrence_first[occurrences].astype(np.int64), of_occurrence[occurrences]
        starting = np.full(len(batch.word), -np.inf)
        starting[first] = own
        alike = np.flatnonzero(mentions.length == length)
        score[alike] = starting[mentions.first[alike]]
        for place in range(length):
            np.maximum.at(of_token, first + place, own)
    others = np.flatnonzero(score == -np.inf)
    tokens = ranges(mentions.first[others], mentions.length[others])
    of_words = np.where(batch.role[tokens] == CONTENT, of_token[tokens], np.inf)
    score[others] = -BORROWED * maxima(-of_words, offsets_of(mentions.length[others])) + 0.0
    return score
