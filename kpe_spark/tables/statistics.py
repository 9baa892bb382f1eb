"""A run is served by the user's own tables, and by the language's for the kinds that are not given."""

import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from kpe_spark.errors import SettingsError
from kpe_spark.kernels.arrays import Array
from kpe_spark.store.index import Store
from kpe_spark.store.locations import Location, PathLike
from kpe_spark.store.manifest import read_manifest, warn_of_older_tokeniser
from kpe_spark.tables.ngram_table import KINDS, NGRAM_COUNTS, NgramTable, bundled_table, load_table
from kpe_spark.tables.wikipedia import WIKIPEDIA, WikipediaFolder
from kpe_spark.text.language import Language

# How far a user's table moves the bundled counts, which are those that models know. Chosen on dev data.
_WEIGHT = np.float32(0.15)
_PRIOR_COUNT = np.float32(3)


def background_name(kind: str) -> str:
    """Returns the name of the language's table that serves for this kind."""
    return {NGRAM_COUNTS: "idf", WIKIPEDIA: "frequent_words"}.get(kind, kind)


def background_table(kind: str, language: Language) -> NgramTable:
    return bundled_table(getattr(language.background, background_name(kind)))


@dataclass(frozen=True)
class Statistics:
    own: tuple[NgramTable | WikipediaFolder, ...] = ()

    @classmethod
    def load(cls, folders: Iterable[PathLike], language: Language) -> "Statistics":
        own: dict[str, NgramTable | WikipediaFolder] = {}
        for folder in map(Location.of, folders):
            if (index := Store(folder)).exists():
                folder = index.require_current().table
            manifest = read_manifest(folder, (*KINDS, WIKIPEDIA))
            warn_of_older_tokeniser(manifest, language.tokens.version, folder)
            if (kind := manifest["kind"]) in own:
                raise SettingsError(f"Two '{kind}' tables were given; a run takes at most one of each kind.")
            own[kind] = WikipediaFolder(folder, manifest) if kind == WIKIPEDIA else load_table(folder, manifest)
        return cls(tuple(own.values()))

    def read_by(self, method: str, kinds: Collection[str]) -> "Statistics":
        """Returns the tables that a method reads, with a warning for each that it would leave unread or miss."""
        for table in self.own:
            if table.kind not in kinds:
                wanted = " and ".join(f"'{kind}'" for kind in kinds) or "none"
                message = f"A table of kind '{table.kind}' is not used: {method}, with these settings, reads {wanted}."
                warnings.warn(message, stacklevel=2)
        if NGRAM_COUNTS in kinds and not self.given(NGRAM_COUNTS):
            message = f"No table of kind '{NGRAM_COUNTS}' was given, so the bundled IDF table stands in for it."
            warnings.warn(f"{message} build-idf makes one from n-gram count files.", stacklevel=2)
        return Statistics(tuple(table for table in self.own if table.kind in kinds))

    def given(self, kind: str) -> NgramTable | None:
        return next((table for table in self.own if isinstance(table, NgramTable) and table.kind == kind), None)

    @property
    def wikipedia(self) -> WikipediaFolder | None:
        return next((table for table in self.own if isinstance(table, WikipediaFolder)), None)

    def table(self, kind: str, language: Language) -> NgramTable:
        """Returns the user's table of this kind, or else the bundled one."""
        return self.given(kind) or background_table(kind, language)

    def fingerprints(self, kinds: Collection[str], language: Language) -> dict[str, str]:
        found = {kind: self.table(kind, language).fingerprint for kind in kinds if kind != WIKIPEDIA}
        if WIKIPEDIA in kinds:
            found[WIKIPEDIA] = (self.wikipedia or language.background.frequent_words).fingerprint
        return found

    def scaled_df(self, kind: str, language: Language, key_hash: Array, words: Array | int = 1) -> Array:
        """Returns document frequencies on the scale of the bundled table, whatever the size of the user's corpus.

        Each bundled count moves by how much more, or less, often the user's corpus has the key than its size predicts.
        """
        base, own = background_table(kind, language), self.table(kind, language)
        df = base.df[key_hash]
        if own is base:
            return df
        expected = (df + 1) * np.float32(own.postings / base.postings)
        listed = own.df[key_hash]
        # Less one, as the document at hand is usually in the user's corpus and never in the bundled one.
        # Of a pruned key, all that is known is that its count is below the minimum.
        seen = np.where(listed > 0, listed - 1, np.minimum(expected, max(own.min_count - 2, 0)))
        ratio = np.where(words <= own.max_words, (seen + _PRIOR_COUNT) / (expected + _PRIOR_COUNT), np.float32(1))
        moved = (df + 1) * ratio**_WEIGHT - 1
        # Models have seen no count below the bundled table's minimum but zero.
        return np.where((df > 0) | (moved >= base.min_count), np.maximum(moved, base.min_count), np.float32(0))
