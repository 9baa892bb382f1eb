"""This module lays out for a reader what `kpe show --json` gives."""

import math
import warnings
from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.text import Text

from kpe_spark.cli.terminal import encodable, print_users_text
from kpe_spark.results import Span, highlighted, without_controls

_REASONS_SHOWN, _MEMBERS_SHOWN = 5, 12
_LEGENDS = {
    "log_odds": "Each reason moves a phrase's odds up or down from those of an average candidate of this text.",
    "sum": "Each reason adds to a phrase's score, or takes from it.",
    "product": "A phrase's score is the product of its reasons.",
}


def print_shown(shown: dict[str, Any]) -> None:
    for warning in shown["warnings"]:
        warnings.warn(warning, stacklevel=2)
    for line in _ranking(shown["keyphrases"]):
        print_users_text(line)
    console = Console(soft_wrap=True)
    spans = [Span(**span) for row in shown["keyphrases"] for span in row["spans"]]
    for field in filter(shown.get, ("title", "text")):
        pieces = highlighted(encodable(without_controls(shown[field]), "replace"), field, spans)
        marked = "{}" if console.color_system else "[{}]"
        console.print()
        console.print(Text.assemble(*((marked.format(text), "bold cyan") if mark else text for text, mark in pieces)))
    # Last, where a long text does not push them off the screen.
    for line in _answers(shown):
        print_users_text(line)


def _ranking(rows: list[dict[str, Any]]) -> Iterator[str]:
    for rank, row in enumerate(rows, 1):
        term = f"  <{row['term_id']}>" if row["term_id"] not in (None, row["phrase"]) else ""
        yield f"{rank:3}. {row['score']:5.2f}  {row['phrase']} ({row['count']}){term}"
    if not rows:
        yield "No keyphrases."


def _answers(shown: dict[str, Any]) -> Iterator[str]:
    explained, asked = [row for row in shown["keyphrases"] if "explanation" in row], shown.get("why_not", [])
    if "clusters" in shown:
        yield from _clusters(shown["clusters"])
    kinds = {row["explanation"]["combined_as"] for row in explained + asked if row["explanation"]}
    for kind in kinds & _LEGENDS.keys():
        yield from ("", _LEGENDS[kind])
    for line, row in zip(_ranking(explained), explained, strict=False):
        yield from ("", line, *_reasons(row["explanation"]))
    for answer in asked:
        yield from ("", f"{answer['phrase']}: {answer['reason']}")
        yield from _reasons(answer["explanation"]) if answer["explanation"] else ()


def _reasons(explanation: dict[str, Any]) -> Iterator[str]:
    kind, reasons = explanation["combined_as"], explanation["reasons"]
    lines = [(reason["effect"], reason["text"]) for reason in reasons]
    if kind and len(lines) > _REASONS_SHOWN + 1:
        lines[_REASONS_SHOWN:] = [(sum(effect for effect, _ in lines[_REASONS_SHOWN:]), "all else")]
    if kind == "sum" and explanation["base"]:
        lines.insert(0, (explanation["base"], "an average candidate of this text"))
    for effect, text in lines:
        yield f"{_amount(kind, effect):>16}  {text}" if kind else f"{'':12}{text}"


def _amount(kind: str, effect: float | None) -> str:
    if effect is None:
        return ""
    if kind == "log_odds":
        factor = round(math.exp(abs(effect)), 1)
        return f"{'up' if effect >= 0 else 'down'} {factor:4.1f}x" if factor > 1 else "no change"
    return f"{effect:+.2f}" if kind == "sum" else f"x {effect:.2f}"


def _clusters(clusters: list[dict[str, Any]]) -> Iterator[str]:
    yield from ("", "Clusters, each under its exemplar:" if clusters else "Nothing was clustered.")
    for cluster in clusters:
        others = [member for member in cluster["members"] if member != cluster["exemplar"]]
        if cluster["exemplar"] and others:
            more = f", and {len(others) - _MEMBERS_SHOWN:,} more" * (len(others) > _MEMBERS_SHOWN)
            yield f"  {cluster['exemplar']}: {', '.join(others[:_MEMBERS_SHOWN])}{more}"
    if alone := [cluster["exemplar"] for cluster in clusters if cluster["members"] == [cluster["exemplar"]]]:
        yield f"Exemplars that stand alone: {', '.join(alone)}"
    if spare := [member for cluster in clusters if not cluster["exemplar"] for member in cluster["members"]]:
        yield f"In clusters beyond the number wanted: {', '.join(spare)}"
