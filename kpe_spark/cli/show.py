"""`kpe show` prints one document and its keyphrases in the terminal."""

import atexit
import gc
import json
import sys
import warnings
from dataclasses import asdict
from typing import Annotated, Any

from typer import Argument, Option

from kpe_spark.cli import options
from kpe_spark.cli.flag_groups import Extraction, Reading
from kpe_spark.cli.progress import show_progress
from kpe_spark.cli.show_layout import print_shown
from kpe_spark.errors import InputError
from kpe_spark.formats.inputs import codec_name
from kpe_spark.formats.lines import MOST_BYTES
from kpe_spark.formats.records import NOT_DECODED, TOO_LONG
from kpe_spark.pipeline import Pipeline
from kpe_spark.text.documents import Document


def show(
    file: Annotated[str, Argument(metavar="FILE", help="A document in any format, or - for text.")] = "-",
    *,
    id: Annotated[
        str | None, Option("--id", metavar="ID", help="Which of the file's documents.", show_default="the first")
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Say why each phrase scored as it did.")] = False,
    why_not: Annotated[
        list[str] | None, Option(metavar="PHRASE", help="Say what dropped this phrase, or where it ranked; repeatable.")
    ] = None,
    as_json: options.Json = False,
    extraction: Extraction,
    reading: Reading,
) -> None:
    """Print one document's keyphrases, and its text with them highlighted. Needs no Java."""
    atexit.register(gc.freeze)  # the last collection of numba's objects would be a tenth of the time
    with show_progress("show", "reading"):
        document = _from_standard_input(reading.encoding) if file == "-" else _from_file(file, id, reading)
    pipeline = extraction.pipeline("show", reading.encoding)
    with show_progress("show", "analysing; the first run on a machine compiles, for about 20 s"):
        results, [warned] = pipeline.run([document.title or ""], [document.text or ""])
        rows = [asdict(found) | {"spans": [span._asdict() for span in found.spans]} for found in results[0]]
        shown = {"id": document.id, "keyphrases": rows, "warnings": warned}
        shown |= {"title": document.title, "text": document.text}
        if explain or why_not:
            _add_answers(shown, pipeline, explain, why_not or [])
    if as_json:
        print(json.dumps(shown, indent=2))
    else:
        print_shown(shown)


def _add_answers(shown: dict[str, Any], pipeline: Pipeline, explain: bool, phrases: list[str]) -> None:
    from kpe_spark.explain.case import Case
    from kpe_spark.explain.scores import explainer
    from kpe_spark.explain.why_not import why_not

    case = Case.of(pipeline, shown["title"] or "", shown["text"] or "")
    of_candidate = explainer(case)

    def explanation(candidate: int) -> dict[str, Any]:
        found = of_candidate(candidate)
        return found._asdict() | {"reasons": [reason._asdict() for reason in found.reasons]}

    if explain:
        for row, candidate in zip(shown["keyphrases"], case.returned.candidate.tolist(), strict=True):
            row["explanation"] = explanation(candidate)
        if overview := case.explaining.overview:
            shown |= overview(case, case.method)
    for phrase in phrases:
        answer = {"phrase": phrase, **why_not(case, phrase)._asdict()}
        candidate = answer.pop("candidate")
        answer["explanation"] = None if candidate is None else explanation(candidate)
        shown.setdefault("why_not", []).append(answer)


def _from_standard_input(encoding: str) -> Document:
    if sys.stdin.isatty():
        raise InputError("Name a FILE, or pipe text in.")
    content = sys.stdin.buffer.read(MOST_BYTES + 1)
    if content.startswith(b"%PDF-"):
        raise InputError("Standard input is read as plain text, and this is a PDF. Name the FILE instead.")
    if len(content) > MOST_BYTES:
        raise InputError(f"Standard input is {TOO_LONG}.")
    try:
        return Document("-", "-", text=content.decode(codec_name(encoding)).removeprefix("\ufeff"))
    except UnicodeError:
        raise InputError(f"Standard input is {NOT_DECODED}.") from None


def _from_file(path: str, id: str | None, reading: Reading) -> Document:
    inputs = reading.documents([path], None)
    documents = inputs.documents() if id is None else inputs.documents_with({id})
    if (document := next(documents, None)) is None:
        raise InputError(f"{path} has no document" + ("." if id is None else f" with the id {id!r}."))
    if document.reason:
        raise InputError(f"{document.source}: {document.reason}.")
    if id is None and (len(inputs.files) > 1 or next(documents, None)):
        warnings.warn(f"This is the first of several documents, {document.id!r}. --id picks another.", stacklevel=2)
    return document
