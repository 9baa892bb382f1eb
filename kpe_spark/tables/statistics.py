"""The tables that serve one run: the user's own, backed by the bundled ones."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kpe_spark.arrays import Array
from kpe_spark.errors import SettingsError
from kpe_spark.storage import Location, PathLike
from kpe_spark.tables.ngram_table import KINDS, NgramTable, bundled_table, load_table

# The most that a user's table counts for, however large. The rest stays with the bundled counts that models know.
_LARGEST_SHARE = 0.5


@dataclass(frozen=True)
class Statistics:
    own: tuple[NgramTable, ...] = ()

    @classmethod
    def load(cls, folders: Iterable[PathLike]) -> "Statistics":
        own = tuple(load_table(Location.of(folder)) for folder in folders)
        for kind in KINDS:
            if sum(table.kind == kind for table in own) > 1:
                raise SettingsError(f"Two '{kind}' tables were given; a run takes at most one of each kind.")
        return cls(own)

    def table(self, kind: str) -> NgramTable:
        """The user's table of this kind, or else the bundled one."""
        return next((table for table in self.own if table.kind == kind), None) or bundled_table(kind)

    def fingerprints(self) -> dict[str, str]:
        return {kind: self.table(kind).fingerprint for kind in KINDS}

    def scaled_df(self, kind: str, key_hash: Array) -> Array:
        """Document frequencies on the scale of the bundled table, whatever the size of the user's corpus.

        The user's counts are pooled with the bundled ones, so a small corpus moves them little.
        """
        base, own = bundled_table(kind), self.table(kind)
        df = base.df[key_hash]
        if own is base or not own.postings:
            return df
        # Less one, as the document at hand is usually in the user's corpus and never in the bundled one.
        own_df = np.maximum(own.df[key_hash] - 1, 0) * np.float32(base.postings / own.postings)
        share = np.float32(min(own.postings / (own.postings + base.postings), _LARGEST_SHARE))
        pooled = df + share * (own_df - df)
        # Models have seen no count below the bundled table's minimum but zero.
        return np.where((df > 0) | (pooled >= base.min_count), pooled, np.float32(0))
