"""`kpe show`: one document and its keyphrases in the terminal."""

import atexit
import gc
import json
import re
import sys
from dataclasses import asdict
from typing import Annotated

from rich.console import Console
from rich.text import Text
from typer import Argument, Option

from kpe_spark.cli import options
from kpe_spark.cli.flags import Extraction, Reading
from kpe_spark.errors import InputError
from kpe_spark.formats.lines import MOST_BYTES
from kpe_spark.formats.readers import read_documents
from kpe_spark.formats.records import NOT_DECODED, Document
from kpe_spark.results import Keyphrase

_CONTROLS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")


def show(
    file: Annotated[str, Argument(metavar="FILE", help="A document in any format, or - for text.")] = "-",
    *,
    id: Annotated[
        str | None, Option("--id", metavar="ID", help="Which of the file's documents.", show_default="the first")
    ] = None,
    as_json: options.Json = False,
    extraction: Extraction,
    reading: Reading,
) -> None:
    """Print one document's keyphrases, and its text with them highlighted. Needs no Java."""
    atexit.register(gc.freeze)  # the last collection of numba's objects would be a tenth of the time
    document = _from_standard_input(reading.encoding) if file == "-" else _from_file(file, id, reading)
    results, [warnings] = extraction.pipeline(reading.encoding).run([document.title or ""], [document.text or ""])
    keyphrases = results[0]
    if as_json:
        rows = [asdict(found) | {"spans": [span._asdict() for span in found.spans]} for found in keyphrases]
        fields = {"id": document.id, "keyphrases": rows, "warnings": warnings}
        print(json.dumps(fields | {"title": document.title, "text": document.text}, indent=2))
        return
    console = Console(soft_wrap=True)
    for warning in warnings:
        print(f"kpe: warning: {warning}", file=sys.stderr)
    for rank, found in enumerate(keyphrases, 1):
        console.print(Text(f"{rank:3}. {found.score:5.2f}  {_printable(found.phrase, console)} ({found.count})"))
    for field, text in (("title", document.title), ("text", document.text)):
        if text:
            console.print()
            console.print(_highlighted(_printable(text, console), field, keyphrases, console.color_system is not None))


def _from_standard_input(encoding: str) -> Document:
    if sys.stdin.isatty():
        raise InputError("Name a FILE, or pipe text in.")
    try:
        return Document("-", "-", text=sys.stdin.buffer.read(MOST_BYTES + 1).decode(encoding).removeprefix("\ufeff"))
    except (UnicodeError, LookupError):
        raise InputError(f"Standard input is {NOT_DECODED}.") from None


def _from_file(path: str, id: str | None, reading: Reading) -> Document:
    inputs = reading.documents([path], None)
    documents = (document for file in inputs.files for document in read_documents(file, inputs.columns))
    document = next((document for document in documents if id in (None, document.id)), None)
    if document is None:
        raise InputError(f"{path} has no document" + ("." if id is None else f" with the id {id!r}."))
    if document.reason:
        raise InputError(f"{document.source}: {document.reason}.")
    return document


def _printable(text: str, console: Console) -> str:
    """Of the same length, so that spans still fit. Control characters must not reach the terminal."""
    return _CONTROLS.sub(" ", text).encode(console.encoding, "replace").decode(console.encoding)


def _highlighted(text: str, field: str, keyphrases: list[Keyphrase], in_colour: bool) -> Text:
    """With no colour, in brackets. Phrases that overlap are one stretch."""
    stretches: list[list[int]] = []
    for _, start, end in sorted(span for found in keyphrases for span in found.spans if span.field == field):
        if stretches and start < stretches[-1][1]:
            stretches[-1][1] = max(stretches[-1][1], end)
        else:
            stretches.append([start, end])
    shown, done = Text(), 0
    for start, end in stretches:
        shown.append(text[done:start]).append(text[start:end] if in_colour else f"[{text[start:end]}]", "bold cyan")
        done = end
    return shown.append(text[done:])
