"""This module scores keyphrases against gold phrases, by precision, recall and F1.

Matching does not use our tokeniser or keys, so that figures compare with published ones and with other tools'.
"""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from kpe_spark.errors import InputError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.listing import list_files
from kpe_spark.formats.readers import read_records
from kpe_spark.formats.records import Unreadable
from kpe_spark.kernels.arrays import Array
from kpe_spark.progress import counting
from kpe_spark.store.locations import PathLike
from kpe_spark.text.documents import Document
from kpe_spark.text.language import Language

Answer: TypeAlias = frozenset[str]  # the accepted forms of a gold phrase

CUTS = {"5": 5, "10": 10, "15": 15, "all": None}


@dataclass(frozen=True)
class Evaluation:
    documents: int
    without_prediction: int  # gold documents, which score zero
    without_gold: int  # predictions, which are not scored
    scores: dict[str, dict[str, dict[str, dict[str, float]]]]  # by gold set, average, cut and measure; in percent

    def f1(self, cut: int | str, gold: str = "all", average: str = "by_document") -> float:
        return self.scores[gold][average][str(cut)]["f1"]


def evaluate(predictions: Mapping[str, Sequence[str]], gold: Iterable[Document], language: Language) -> Evaluation:
    tallies: dict[str, list[list[tuple[int, int, int]]]] = {"all": [], "present": []}
    gold_ids, unlabelled = [], 0
    for document in counting(first_of_each_id(gold), "scoring documents"):
        if document.reason or document.id is None:
            raise InputError(f"Cannot use the gold document at {document.source}: {document.reason}.")
        gold_ids.append(document.id)
        unlabelled += not document.keyphrases
        for name, answers in zip(tallies, gold_answers(document, language), strict=True):
            tallies[name].append(tally(predictions.get(document.id, ()), answers, language))
    if predictions.keys().isdisjoint(gold_ids):
        ours, theirs = next(iter(predictions), None), next(iter(gold_ids), None)
        raise InputError(
            f"No id is in both the predictions and the gold documents, which begin {ours!r} and {theirs!r}. "
            "Check --gold and --id-column."
        )
    if unlabelled:
        warnings.warn(f"Gold documents that have no keyphrases, and so score zero: {unlabelled:,}.", stacklevel=2)
    return Evaluation(
        len(gold_ids),
        sum(id not in predictions for id in gold_ids),
        len(predictions.keys() - gold_ids),
        {name: _averages(np.array(found, float), skip_empty=name == "present") for name, found in tallies.items()},
    )


def first_of_each_id(documents: Iterable[Document]) -> Iterator[Document]:
    """Yields the first document with each id, since `extract` makes its prediction from that one."""
    seen, repeats = set(), 0
    for document in documents:
        if document.reason or document.id not in seen:
            seen.add(None if document.reason else document.id)
            yield document
        else:
            repeats += 1
    if repeats:
        warnings.warn(f"Gold documents that repeat an earlier id are left out: {repeats:,}.", stacklevel=2)


def evaluate_files(predictions: PathLike, gold: Inputs, language: Language) -> Evaluation:
    ranked = {}
    for file in list_files([predictions]):
        for source, record in counting(read_records(file, Columns(text="keyphrases")), "reading predictions"):
            if isinstance(record, Unreadable):
                raise InputError(f"Cannot read the predictions at {source}: {record.reason}.")
            ranked[str(record.get("id"))] = _phrases(source, record)
    return evaluate(ranked, gold.documents(), language)


def _phrases(source: str, record: dict[str, Any]) -> list[str]:
    listed = record.get("keyphrases") or []
    if "id" in record and "keyphrases" in record and isinstance(listed, list):
        phrases: list[Any] = [item.get("phrase") if isinstance(item, dict) else item for item in listed]
        if all(isinstance(phrase, str) for phrase in phrases):
            return phrases
    raise InputError(f"The predictions at {source} need 'id', and 'keyphrases' as a list of phrases.")


def _normal_form(phrase: str, language: Language, stemmed: bool = False) -> str:
    spaced = " ".join(phrase.lower().split())
    return spaced if stemmed else re.sub(r"[^ -]+", lambda part: language.forms.scoring_stem(part[0]), spaced)


def _stems(text: str, language: Language) -> str:
    return " ".join(map(language.forms.scoring_stem, re.findall(r"\w+", text.lower())))


def answer_of(forms: Iterable[str], stemmed: bool, language: Language) -> Answer:
    return frozenset(_normal_form(form, language, stemmed) for form in forms)


def gold_answers(document: Document, language: Language) -> tuple[list[Answer], list[Answer]]:
    """Returns all the gold phrases, then those that occur in the document."""
    text = f" {_stems(document.title or '', language)} {_stems(document.text or '', language)} "
    present: dict[Answer, bool] = {}
    for forms in document.keyphrases or ():
        answer = answer_of(forms, document.stemmed, language)
        sought = (form.replace("-", " ") if document.stemmed else _stems(form, language) for form in forms)
        present[answer] = present.get(answer, False) or any(f" {stems} " in text for stems in sought)
    # Where two gold phrases share a form, a hit goes to the one with fewer other chances.
    answers = sorted(present, key=lambda answer: (len(answer), sorted(answer)))
    return answers, [answer for answer in answers if present[answer]]


def tally(
    phrases: Sequence[str], answers: list[Answer], language: Language, cuts: Iterable[int | None] = CUTS.values()
) -> list[tuple[int, int, int]]:
    """Returns the hits, the phrases returned and the gold phrases at each cut."""
    hit = [answer is not None for answer in matches(phrases, answers, language).values()]
    return [(sum(hit[:k]), k or len(hit), len(answers)) for k in cuts]


def matches(phrases: Sequence[str], answers: list[Answer], language: Language) -> dict[str, Answer | None]:
    """Returns the answer that each phrase hits, in order. A variant of an earlier phrase is left out."""
    first_of_form: dict[str, str] = {}
    for phrase in phrases:
        first_of_form.setdefault(_normal_form(phrase, language), phrase)
    found: dict[str, Answer | None] = {}
    for form, phrase in first_of_form.items():
        found[phrase] = next((answer for answer in answers if form in answer and answer not in found.values()), None)
    return found


def _averages(tallies: Array, skip_empty: bool) -> dict[str, dict[str, dict[str, float]]]:
    """`tallies[document, cut]` holds the hits, the phrases returned and the gold phrases."""
    counted = tallies[tallies[:, 0, 2] > 0] if skip_empty else tallies
    averages = {
        "by_document": measures(counted).sum(axis=0) / max(len(counted), 1),
        "pooled": measures(tallies.sum(0)),
    }
    return {
        name: {
            cut: dict(zip(("precision", "recall", "f1"), row, strict=True))
            for cut, row in zip(CUTS, (100 * values).tolist(), strict=True)
        }
        for name, values in averages.items()
    }


def measures(tallies: Array) -> Array:
    """Returns precision, recall and F1, along the last axis."""
    hits, returned, gold = np.moveaxis(tallies, -1, 0)
    return np.stack(
        [hits / np.maximum(returned, 1), hits / np.maximum(gold, 1), 2 * hits / np.maximum(returned + gold, 1)], -1
    )
