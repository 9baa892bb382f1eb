"""This module holds the counts that Kim & Kan's features are made of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array, group_sums
from kpe_spark.methods.kim_kan.rules import RuleCandidates
from kpe_spark.tables.ngram_table import NgramTable
from kpe_spark.text.section_kinds import Section

# Nguyen & Kan's six, and the one that Kim & Kan add. Stored models hold a weight for each, in this order.
KEY_SECTIONS = (
    Section.TITLE,
    Section.ABSTRACT,
    Section.INTRODUCTION,
    Section.CONCLUSION,
    Section.HEADING,
    Section.REFERENCE_TITLE,
    Section.RELATED_WORK,
)


@dataclass(frozen=True)
class Evidence(Context):
    """Each array has a value for each candidate, or a row of them for each key section."""

    candidates: RuleCandidates
    section_weights: Array

    @cached_property
    def tf(self) -> Array:
        """Counts each candidate's exact matches."""
        return group_sums(self.candidates.occurrences.exact, self.candidates.occurrence_offsets)

    @cached_property
    def substring_tf(self) -> Array:
        """Counts the occurrences inside a longer phrase, as of grid computing in a "grid computing algorithm"."""
        return self.candidates.count - self.tf

    @cached_property
    def words(self) -> Array:
        """Counts a candidate's words less its preposition or possessive, so that alternations are equally long."""
        exact = self.candidates.first_exact
        return exact.length.astype(np.int64) - (exact.link > 0)

    @cached_property
    def simplex(self) -> Array:
        return self.words == 1

    def by_type(self, tf: Array) -> Array:
        """Returns `tf` over its mean among the document's candidates of the same type, simplex word or NP."""
        group = 2 * self.candidates.document + self.simplex
        return tf * np.bincount(group)[group] / np.bincount(group, tf)[group]

    def count_in(self, table: NgramTable) -> Array:
        """Returns the table's count for the commonest of the forms in which the document writes a candidate."""
        counts = table.df[self.candidates.written_hash].astype(np.float64)
        return np.maximum.reduceat(counts, self.candidates.occurrence_offsets[:-1])

    def idf(self, table: NgramTable) -> Array:
        """Returns log(N / df), smoothed, and scaled so that an unseen phrase has 1 in a table of any size."""
        return 1 - np.log(self.count_in(table) + 1) / np.log(table.documents + 2)

    def position(self, occurrence: Array) -> Array:
        """Returns the share of the document that comes before an occurrence of each candidate."""
        start = self.batch.token_offsets[self.candidates.document]
        return (self.candidates.occurrence_first[occurrence] - start) / self.document_length

    @cached_property
    def section_tf(self) -> Array:
        return self._by_section(self.candidates.occurrences.exact)

    @cached_property
    def section_substring_tf(self) -> Array:
        return self._by_section(~self.candidates.occurrences.exact)

    @cached_property
    def in_section(self) -> Array:
        return self.section_tf > 0

    def _by_section(self, counted: Array) -> Array:
        candidates = self.candidates
        section = self.batch.section[candidates.occurrence_first[counted]].astype(np.int64)
        cell = section * len(candidates) + candidates.owner[counted]
        counts = np.bincount(cell, minlength=len(Section) * len(candidates))
        return counts.reshape(len(Section), len(candidates))[list(KEY_SECTIONS)]
