"""What features are computed from."""

from dataclasses import dataclass, field

from kpe_spark.candidates.phrases import Candidates
from kpe_spark.tables.statistics import Statistics
from kpe_spark.text.batch import Batch


@dataclass(frozen=True)
class Context:
    batch: Batch
    candidates: Candidates
    statistics: Statistics
    warnings: list[tuple[int, str]] = field(default_factory=list, kw_only=True)  # a method's, by document
