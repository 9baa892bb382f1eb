"""`kpe search` finds documents by keyphrase, in two scans of the index's keys."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kpe_spark.collection.index.rows import current_rows
from kpe_spark.errors import SettingsError
from kpe_spark.store.index import Snapshot
from kpe_spark.text.analysis import phrase_keys
from kpe_spark.text.language import Language

_KEY, _PHRASE, _SCORE = (f"keyphrases.list.element.{name}" for name in ("key", "phrase", "score"))
_DOCUMENTS_FOR_RELATED, _RELATED_WEIGHED = 10_000, 1_000


@dataclass(frozen=True)
class Hit:
    id: str
    title: str | None
    phrase: str
    exact: bool  # or else the phrase is a longer one that holds the query
    score: float


@dataclass(frozen=True)
class Related:
    phrase: str
    key: str
    documents: int  # of the matching ones


@dataclass(frozen=True)
class Found:
    query: str
    key: str
    matches: int
    documents: list[Hit]
    related: list[Related]


def search(snapshot: Snapshot, query: str, language: Language, limit: int = 10) -> Found:
    [key] = phrase_keys([query.encode(errors="replace").decode().strip(" \"'?!,;:")], language)
    if not any(map(str.isalnum, key)):
        raise SettingsError(f"The query {query!r} has no word.")
    forms = _forms(key, language.lexicon.genitive)
    best: list[tuple[Hit, list[dict[str, Any]]]] = []
    matches = 0
    for rows in current_rows(snapshot, ["id", "title", _KEY, _PHRASE, _SCORE]):
        found = list(_matching(rows, forms))
        matches += len(found)
        if found:
            best = heapq.nsmallest(max(limit, _DOCUMENTS_FOR_RELATED), best + found, key=lambda item: _rank(item[0]))
    related = _related(snapshot, [keyphrases for _, keyphrases in best[:_DOCUMENTS_FOR_RELATED]], forms, limit)
    return Found(query, key, matches, [hit for hit, _ in best[:limit]], related)


def _forms(key: str, genitive: str) -> set[str]:
    """Returns the keys that a query matches, so that "retrieval of information" finds "information retrieval"."""
    if not genitive:
        return {key}
    head, of, tail = key.partition(f" {genitive} ")
    if of:
        return {key, f"{tail} {head}"}
    stems = key.split()
    return {key, *(" ".join([*stems[cut:], genitive, *stems[:cut]]) for cut in range(1, min(len(stems), 8)))}


def _rank(hit: Hit) -> tuple[bool, float, str]:
    return not hit.exact, -hit.score, hit.id


def _matching(rows: pa.RecordBatch, forms: set[str]) -> Iterator[tuple[Hit, list[dict[str, Any]]]]:
    keys = pc.list_flatten(rows["keyphrases"]).field("key")
    # Every form has the longest stem, so one quick pass finds the few rows to look at.
    likely = pc.match_substring(keys, max(min(forms, key=len).split(), key=len))
    owners = np.unique(pc.list_parent_indices(rows["keyphrases"]).filter(likely))
    for row in rows.take(owners).to_pylist():
        hits = [
            Hit(row["id"], row["title"], found["phrase"], found["key"] in forms, found["score"])
            for found in row["keyphrases"]
            if any(f" {form} " in f" {found['key']} " for form in forms)
        ]
        if hits:
            yield min(hits, key=_rank), row["keyphrases"]


def _related(snapshot: Snapshot, documents: list[list[dict[str, Any]]], forms: set[str], limit: int) -> list[Related]:
    """Ranks other phrases by how many matching documents have them, times the log of how few documents do in all."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    scores: dict[str, float] = defaultdict(float)
    for found in (found for keyphrases in documents for found in keyphrases):
        if not any(f" {found['key']} " in f" {form} " for form in forms):  # the query, or a piece of it
            spellings[found["key"]][found["phrase"]] += 1
            scores[found["key"]] += found["score"]
    together = {key: counts.total() for key, counts in spellings.items()}
    weighed = heapq.nsmallest(max(limit, _RELATED_WEIGHED), together, lambda key: (-together[key], -scores[key], key))
    overall = np.zeros(len(weighed), np.int64)
    for rows in current_rows(snapshot, [_KEY]) if weighed else ():
        places = pc.index_in(pc.list_flatten(rows["keyphrases"]).field("key"), pa.array(weighed)).drop_null()
        overall += np.bincount(places, minlength=len(weighed))
    size = snapshot.manifest["counts"]["documents"]
    weight = {key: together[key] * math.log(1 + size / count) for key, count in zip(weighed, overall, strict=True)}
    chosen = sorted(weighed, key=lambda key: -weight[key])[:limit]
    return [Related(spellings[key].most_common(1)[0][0], key, together[key]) for key in chosen]
