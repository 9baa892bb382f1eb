"""This module holds what a run is asked to do, and tells whether its rows may join those of the index."""

import json
from dataclasses import dataclass
from typing import Any

from kpe_spark.errors import SettingsError
from kpe_spark.formats.inputs import Inputs
from kpe_spark.pipeline import Pipeline
from kpe_spark.store.index import Snapshot
from kpe_spark.store.manifest import fingerprint

INDEX_COLUMNS = ("run", "model", "statistics")
_OF_THE_INPUT = ("id_column", "title_column", "text_column", "keep_columns")
_BY_CONTENT = ("model", "tables", "vocabulary")


@dataclass(frozen=True)
class Request:
    inputs: Inputs | None
    pipeline: Pipeline
    min_count: int
    max_words: int
    prune: bool = False
    rescore: bool = False
    compact: bool = False
    partitions: int | None = None
    max_prune_rate: float | None = None

    def __post_init__(self) -> None:
        if self.pipeline.statistics.given("idf"):
            raise SettingsError("An index counts its own IDF table, so --tables may only give the other kinds.")
        for name in self.inputs.columns.kept if self.inputs else ():
            if name.lower() in INDEX_COLUMNS:
                raise SettingsError(f"--keep-columns: an index has a column '{name}' of its own. Rename yours.")

    def settings(self, base: Snapshot | None) -> dict[str, Any]:
        """Returns the run's settings.

        The user's model, tables and vocabulary count by content, and bundled ones not at all.
        """
        earlier = base.manifest["settings"] if base else {}
        if not self.inputs and not self.rescore:
            return dict(earlier)
        given = (self.inputs.settings() | {"keep_columns": self.inputs.columns.kept}) if self.inputs else earlier
        settings = self.pipeline.settings | {
            "model": self.pipeline.settings["model"] and self.pipeline.fingerprints()["model"],
            "tables": sorted(table.fingerprint for table in self.pipeline.statistics.own),
            "vocabulary": self.pipeline.vocabulary and self.pipeline.vocabulary.fingerprint,
            "min_count": self.min_count,
            "max_words": self.max_words,
            **{name: given[name] for name in _OF_THE_INPUT},
        }
        return dict(json.loads(json.dumps(settings)))  # as a manifest gives them back

    def changes_from(self, base: Snapshot | None) -> list[str]:
        """Describes each setting that differs. Unless all rows are to be made again, a difference is an error."""
        if not base:
            return []
        earlier, now = base.manifest["settings"], self.settings(base)
        if earlier["method"] != now["method"]:  # and with it, which settings there are
            now = {name: value for name, value in now.items() if name in earlier}
        before, after = given_settings(earlier), given_settings(now)
        differing = [name for name in now if before.get(name) != after.get(name)]
        changes = [_in_words(name, earlier.get(name), now[name]) for name in differing]
        if changes and not (self.rescore and self.inputs):  # a bare --rescore must not drop them for the defaults
            raise SettingsError(
                f"The index was made with other settings: {'; '.join(changes)}. "
                "Give the same ones. To change them, give the INPUT and --rescore, which makes every row again."
            )
        return changes

    def reads_other_columns(self, base: Snapshot) -> bool:
        return any(self.settings(base)[name] != base.manifest["settings"][name] for name in _OF_THE_INPUT)

    def needs_recount(self, base: Snapshot) -> bool:
        """Tells whether the stored counts are of other n-grams, and so cannot be merged with new ones."""
        counted_as = base.manifest["fingerprints"]["tokeniser"], base.manifest["settings"]["max_words"]
        return counted_as != (self.pipeline.language.tokens.version, self.settings(base)["max_words"])


def row_versions(settings: dict[str, Any], fingerprints: dict[str, Any]) -> dict[str, str]:
    """Returns the `model` and `statistics` of a row, which are digests of all that shaped it."""
    method = {name: value for name, value in given_settings(settings).items() if name not in _OF_THE_INPUT}
    model = [method, fingerprints["tokeniser"], fingerprints["tagger"], fingerprints["model"]]
    parts = {"model": model, "statistics": fingerprints["tables"]}
    return {name: fingerprint(json.dumps(part, sort_keys=True).encode()) for name, part in parts.items()}


def given_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Leaves out the empty settings, so that one which came with a later release changes nothing until it is used."""
    return {name: value for name, value in settings.items() if value not in (None, [])}


def _in_words(name: str, earlier: object, now: object) -> str:
    flag = f"--{name.replace('_', '-')}"
    if name in _BY_CONTENT and earlier and now:
        return f"{flag} has other contents"
    if isinstance(earlier, list) and isinstance(now, list) and name != "tables" and set(earlier) != set(now):
        sides = {"adds": set(now) - set(earlier), "lacks": set(earlier) - set(now)}
        return f"{flag} " + " and ".join(f"{verb} {_some(items)}" for verb, items in sides.items() if items)
    if name in _BY_CONTENT:
        return f"{flag} is new" if now else f"{flag} is missing"
    shown = ["not given" if value in (None, []) else value for value in (earlier, now)]
    return f"{flag} was {shown[0]} and is now {shown[1]}"


def _some(items: set[Any]) -> str:
    return ", ".join(map(repr, sorted(items)[:3])) + (f" and {len(items) - 3:,} more" if len(items) > 3 else "")
