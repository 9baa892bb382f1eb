"""Every method is a `Method`: it names candidates, scores them, and says where its own list ends."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from kpe_spark.candidates.phrases import Candidates
from kpe_spark.features.context import Context
from kpe_spark.kernels.arrays import Array
from kpe_spark.methods.common.model_files import StoredModel
from kpe_spark.text.batch import Batch
from kpe_spark.text.language import Language


class Method(ABC):
    """A method has its settings and its model loaded. It travels to workers by pickle."""

    @abstractmethod
    def candidates(self, batch: Batch, stop_keys: frozenset[str]) -> Candidates: ...

    @abstractmethod
    def score(self, context: Context) -> Array:
        """Returns a float64 for each candidate, from zero up or else LEFT_OUT. Higher is better."""

    @abstractmethod
    def cut(self, ranked_scores: Array) -> int:
        """Returns how many phrases `top_k="auto"` takes, given all of one document's scores, best first."""

    @property
    def table_kinds(self) -> tuple[str, ...]:
        """The method reads tables of these kinds."""
        return ()

    def recorded_settings(self) -> dict[str, Any]:
        """Returns the method's own settings for a manifest.

        An index refuses a run whose settings differ from its own. So a setting that is added after a release must be
        None here for as long as it has the released behaviour.
        """
        return {}

    def stored(self) -> StoredModel | None:
        """Returns the method's model, if it has one."""
        return None

    def equivalent_keys(self, keys: Iterable[str], language: Language) -> set[str]:
        """Returns these keys, and any others that the method gives to the same phrases."""
        return set(keys)
