"""Section 5.2 measures how much a candidate has to do with the other likely keyphrases."""

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.kim_kan.features.document_cohesion import f1a
from kpe_spark.methods.kim_kan.features.evidence import Evidence
from kpe_spark.text.tags import VB
from kpe_spark.text.words import CONTENT

TOP_N = 10
WINDOW = 5  # tokens on each side


def f6(e: Evidence) -> Array:
    """F6 is the most key sections that it shares with any one other candidate."""
    sections = np.packbits(e.in_section, axis=0, bitorder="little")[0]  # a bit for each
    shared = np.zeros(len(sections), np.uint8)
    for pattern in np.unique(sections[sections > 0]):  # at most 127, however many candidates there are
        has_it = sections == pattern
        others = np.bincount(e.candidates.document, has_it)[e.candidates.document] - has_it
        shared = np.maximum(shared, np.bitwise_count(sections & pattern) * (others > 0))
    return shared


def f7a(e: Evidence) -> Array:
    """F7a tells whether it occurs in the collection of titles."""
    return f7b(e) > 0


def f7b(e: Evidence) -> Array:
    """F7b is the number of titles that it occurs in."""
    return e.count_in(e.table("titles"))


def f8(e: Evidence) -> Array:
    """F8 is the mean cosine of its context vector with those of the top N others by TF*IDF."""
    document = e.candidates.document
    rank = np.empty(len(document), np.int64)
    rank[np.lexsort((-f1a(e), document))] = np.arange(len(document)) - e.candidates.offsets[document]
    top = rank < TOP_N

    # A sum of cosines is one dot product with the sum of the unit vectors. Terms are numbered by document.
    row, term, count = _context_vectors(e)
    unit = count / np.sqrt(np.bincount(row, count**2.0))[row]
    others = np.bincount(term, unit * top[row])[term] - unit * top[row]
    cosines = np.bincount(row, unit * others, len(document))
    return cosines / np.maximum(np.bincount(document, top)[document] - top, 1)


def _context_vectors(e: Evidence) -> tuple[Array, Array, Array]:
    """Returns candidates by the nouns, verbs and adjectives near them in a sentence, as sparse rows, columns and
    counts.
    """
    batch, candidates = e.batch, e.candidates
    sentence = np.append(np.where((batch.tag <= VB) & (batch.role == CONTENT), np.cumsum(batch.sentence_start), 0), 0)
    own_sentence = np.cumsum(batch.sentence_start)[candidates.occurrence_first]
    first, last = candidates.occurrence_first, candidates.occurrence_first + candidates.occurrence_length - 1
    terms = max(len(e.terms.first), 1)
    cells = []
    for distance in range(1, WINDOW + 1):
        for token in (first - distance, last + distance):
            near = sentence[np.clip(token, -1, len(batch.word))] == own_sentence
            cells.append(candidates.owner[near] * terms + e.terms.ids[token[near]])
    cell, count = np.unique(np.concatenate(cells), return_counts=True)
    return cell // terms, cell % terms, count
