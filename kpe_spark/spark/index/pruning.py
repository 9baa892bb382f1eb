"""This module decides whether `--prune` may remove the documents that the input seems to have lost."""

import hashlib
import posixpath
import re
from collections import Counter
from typing import NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from kpe_spark.collection.index.known_rejects import read_known
from kpe_spark.errors import InputError
from kpe_spark.formats.files import InputFile
from kpe_spark.formats.folders import UNREACHABLE
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.readers import UNKNOWN_TYPE
from kpe_spark.spark.rejects import PLACE_IN_FILE
from kpe_spark.store.index import Snapshot, Store

# Spark writes its first part even if that has no rows, and under a new name each time.
_FIRST_PART = re.compile(r"part-00000-[0-9a-f-]{36}")


class Doubt(NamedTuple):
    """A doubt is a kind of place in the input where missing documents may be."""

    digest: str
    times: int
    place: str
    is_source: bool  # whether it is a whole source that is empty or out of reach, and not a reject


class Sources(NamedTuple):
    empty: list[str]  # with those that are out of reach
    exports: set[str]  # the files whose first lines, and not their names, show that they hold records


def survey(rows: DataFrame, inputs: Inputs, earlier_exports: set[str]) -> Sources:
    """An export that a failed download has replaced may pass for a text, or for a file of another type."""
    unsure = {str(it.location): it for it in inputs.files if not it.part and _may_hold_records(it)}
    has_records: dict[str, bool] = {}
    if unsure:
        file_of = F.regexp_replace("source", f"^after |(?:, sheet ['\"].*['\"])?(?:{PLACE_IN_FILE})*$", "")
        has_records = dict(rows.groupBy(file_of).agg(F.bool_or(F.col("source").rlike(f"{PLACE_IN_FILE}$"))).collect())
    exports = {path for path, it in unsure.items() if has_records.get(path) and (not it.format or it.format.vague)}
    idle = {path for path in unsure if path not in has_records or (path in earlier_exports and path not in exports)}
    idle |= {str(it.location) for it in inputs.files if it.fault or (not it.size and (it.format or not it.suffix))}
    filled = {posixpath.dirname(path) for file in inputs.files if (path := str(file.location)) not in idle}
    empty = [it for it in idle if not (_FIRST_PART.match(posixpath.basename(it)) and posixpath.dirname(it) in filled)]
    return Sources(sorted({*inputs.empty_folders, *empty}), exports)


def find_doubts(rows: DataFrame, sources: Sources, has_rejects: bool) -> list[Doubt]:
    doubts = [Doubt(hashlib.sha256(path.encode()).hexdigest()[:32], 1, path, True) for path in sources.empty]
    return doubts + (_unidentified(rows) if has_rejects else [])


def counted(doubts: list[Doubt]) -> Counter[str]:
    return Counter({doubt.digest: doubt.times for doubt in doubts})


def objection(doubts: list[Doubt], missing: int, base: Snapshot, max_rate: float | None) -> str | None:
    """Returns the warning that says why nothing may be removed, if there is a reason. Past `max_rate`, it raises."""
    known = read_known(Store(base.root))
    new = [doubt for doubt in doubts if doubt.times > known[doubt.digest]]
    opening = f"--prune removed nothing: the {missing:,} documents that are missing may be in what"
    if rejects := [doubt.place for doubt in new if not doubt.is_source]:
        return f"{opening} cannot be read, such as {min(rejects)}. Mend or remove that."
    if max_rate is None and new:
        places = sorted(doubt.place for doubt in new)
        listed = ", ".join(places[:5]) + (f" and {len(places) - 5:,} more" if len(places) > 5 else "")
        return f"{opening} is now empty or cannot be reached: {listed}. Mend or remove that, or give --max-prune-rate."
    held = base.manifest["counts"]["documents"]
    if max_rate is not None and missing / held > max_rate:
        raise InputError(
            f"--prune would remove {missing:,} of {held:,} documents, which is above --max-prune-rate {max_rate:g}. "
            "Nothing is published."
        )
    return None


def _may_hold_records(file: InputFile) -> bool:
    return not file.format or file.format.vague or not file.is_one_document


def _unidentified(rows: DataFrame) -> list[Doubt]:
    """Counts the rejects with no id by kind. A record may move, but a file that breaks off may not."""
    reason = F.col("reason")
    rejects = rows.where(F.col("id").isNull() & (reason != UNKNOWN_TYPE) & ~reason.startswith(UNREACHABLE))
    is_record = F.col("source").rlike(f"{PLACE_IN_FILE}$") & ~F.col("source").startswith("after ")
    kind = F.md5(F.concat_ws(" ", F.when(~is_record, F.col("source")), "reason"))
    kinds = rejects.groupBy(kind).agg(F.count("*"), F.min("source")).collect()
    return [Doubt(digest, times, place, False) for digest, times, place in kinds]
