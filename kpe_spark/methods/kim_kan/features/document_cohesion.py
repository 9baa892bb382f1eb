"""Section 5.1 measures how much a candidate matters to its document."""

from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.kim_kan.features.evidence import KEY_SECTIONS, Evidence
from kpe_spark.text.section_kinds import Section

_RELATED_WORK = KEY_SECTIONS.index(Section.RELATED_WORK)


def f1a(e: Evidence) -> Array:
    """F1a is TF*IDF."""
    return e.tf / e.document_length * e.idf(e.table("idf"))


def f1b(e: Evidence) -> Array:
    """F1b is TF*IDF, with TF including the counts of substrings."""
    return (e.tf + e.substring_tf) / e.document_length * e.idf(e.table("idf"))


def f1c(e: Evidence) -> Array:
    """F1c is the TF of substrings, as a separate feature."""
    return e.substring_tf


def f1d(e: Evidence) -> Array:
    """F1d is TF*IDF, with TF normalised by candidate type."""
    return e.by_type(e.tf) * e.idf(e.table("idf"))


def f1e(e: Evidence) -> Array:
    """F1e is TF normalised by candidate type, as a separate feature."""
    return e.by_type(e.tf)


def f1f(e: Evidence) -> Array:
    """F1f is TF*IDF, with IDF from Google's n-gram counts."""
    return e.tf / e.document_length * e.idf(e.table("ngram-counts"))


def f2(e: Evidence) -> Array:
    """F2 is the place of the first occurrence."""
    return e.position(e.candidates.occurrence_offsets[:-1])


def f3(e: Evidence) -> Array:
    """F3 tells whether it is in the title, abstract, introduction or conclusion, a heading or a reference's title."""
    return e.in_section[:_RELATED_WORK]


def f4a(e: Evidence) -> Array:
    """F4a tells whether it is in the related or previous work."""
    return e.in_section[_RELATED_WORK]


def f4b(e: Evidence) -> Array:
    """F4b is its count as a substring in each key section."""
    return e.section_substring_tf


def f4c(e: Evidence) -> Array:
    """F4c is its TF across all key sections."""
    return e.section_tf.sum(axis=0)


def f4d(e: Evidence) -> Array:
    """F4d sums the key sections that it is in, each weighted by the portion of keyphrases found there."""
    return sum((weight * occurs for weight, occurs in zip(e.section_weights, e.in_section, strict=True)), 0 * e.tf)


def f5(e: Evidence) -> Array:
    """F5 is the place of the last occurrence."""
    return e.position(e.candidates.occurrence_offsets[1:] - 1)
