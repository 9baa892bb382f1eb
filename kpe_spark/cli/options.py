"""This module holds the arguments and flags that commands share."""

import os
import re
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kpe_spark.errors import InputError, SettingsError
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.records import NOT_DECODED
from kpe_spark.formats.registry import FORMATS
from kpe_spark.results import RESULT_SCHEMA
from kpe_spark.tables.ngram_table import MOST_WORDS


class FileFormat(StrEnum):
    parquet = "parquet"
    jsonl = "jsonl"


class InputKind(StrEnum):
    auto = "auto"
    documents = "documents"
    counts = "counts"


Paths = Annotated[
    list[str],
    Argument(
        metavar="INPUT...",
        help=f"Files, folders or globs: {', '.join(format.name for format in FORMATS)}.",
        show_default=False,
    ),
]
OutputFolder = Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder to write.", show_default=False)]
Format = Annotated[FileFormat, Option("--format", help="How to store the rows.")]
KeepText = Annotated[bool, Option("--keep-text", help="Add the title and text that the spans refer to.")]
Json = Annotated[bool, Option("--json", help="Print JSON, for scripts.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an earlier output, once this job has succeeded.")]
Tables = Annotated[
    list[str] | None,
    Option(metavar="DIR", help="A folder from one of the build commands; repeatable.", show_default="bundled"),
]
MinScore = Annotated[
    float | None, Option(metavar="X", help="Leave out phrases that score less; for the ranker, a probability.")
]
IdColumn = Annotated[str | None, Option(metavar="NAME", help="The column with ids.", show_default="id, or such")]
TitleColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column with titles.", show_default="title, or such")
]
TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column with the text.", show_default="text, or such")
]
LabelsColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column with gold phrases.", show_default="keyphrases, or such")
]
Encoding = Annotated[str, Option(metavar="NAME", help="Of text, JSON, CSV and HTML files, such as cp1252 or utf-16.")]
MaxRejectRate = Annotated[
    float, Option(min=0, max=1, metavar="SHARE", help="Fail, and publish nothing, if more than this share is rejected.")
]
KeepColumns = Annotated[
    list[str] | None, Option(metavar="LIST", help="Your own columns to add to each row, such as year,url.")
]
StopWords = Annotated[
    list[str] | None, Option(metavar="FILE|LIST", help="Words that no phrase may hold: one on each line, or a,b,c.")
]
StopPhrases = Annotated[list[str] | None, Option(metavar="FILE|LIST", help="Phrases never to return, in any variant.")]
MinCount = Annotated[int, Option(min=1, metavar="N", help="Leave out n-grams that fewer documents hold.")]
MaxWords = Annotated[int, Option(min=1, max=MOST_WORDS, metavar="N", help="The most words in an n-gram.")]
Master = Annotated[str | None, Option(metavar="URL", help="Spark's master.", show_default="all local cores")]
Partitions = Annotated[
    int | None, Option(min=1, metavar="N", help="Tasks to share the documents among.", show_default="by input size")
]
Verbose = Annotated[bool, Option("--verbose", help="Show Spark's log, and its errors in full.")]


def with_kept(columns: Columns, values: list[str] | None, keep_text: bool) -> Columns:
    """Adds the columns that the user wants to keep. Spark takes names that differ only in letter case for one."""
    names = {name.strip().lower(): name.strip() for value in values or () for name in value.split(",") if name.strip()}
    sources = {"id": columns.id} | ({"title": columns.title, "text": columns.text} if keep_text else {})
    for name in names.keys() & {*RESULT_SCHEMA.names, *sources}:
        if name not in sources or (sources[name] or name).lower() != name:
            raise SettingsError(f"--keep-columns: the output has a column '{name}' of its own. Rename yours.")
        del names[name]  # it is there already
    return replace(columns, kept=tuple(names.values()))


_LIKE_A_PATH = re.compile(r"^(\.{0,2}/|~)|\.(txt|csv|tsv|lst)$|^[^,]*/[^,]*\.\w+$", re.IGNORECASE)


def listed_words(values: list[str] | None, encoding: str) -> list[str]:
    """Each value is a file with an item on each line, or the items themselves with commas between."""
    items = []
    for value in values or ():
        if os.path.isfile(value):
            try:
                items += Path(value).read_text(encoding).removeprefix("\ufeff").splitlines()
            except (OSError, UnicodeError) as error:
                raise InputError(
                    f"Cannot read {value}: {NOT_DECODED if isinstance(error, UnicodeError) else error}."
                ) from None
        elif _LIKE_A_PATH.search(value):
            raise InputError(f"{value} does not exist.")
        else:
            items += value.split(",")
    return [item.strip() for item in items if item.strip()]
