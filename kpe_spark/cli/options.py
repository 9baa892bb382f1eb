"""The arguments and flags that commands share."""

from enum import StrEnum
from typing import Annotated, Any

from typer import Argument, Option

from kpe_spark.methods.kim_kan.classifiers import CLASSIFIERS


class FileFormat(StrEnum):
    parquet = "parquet"
    jsonl = "jsonl"


class InputKind(StrEnum):
    auto = "auto"
    documents = "documents"
    counts = "counts"


Paths = Annotated[
    list[str],
    Argument(metavar="INPUT...", help="Parquet, JSON Lines or .txt files, or folders of them.", show_default=False),
]
OutputFolder = Annotated[str, Option("--output", "-o", metavar="DIR", help="The folder to write.", show_default=False)]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an earlier output, once this job has succeeded.")]
Tables = Annotated[
    list[str] | None,
    Option(metavar="DIR", help="A folder from build-idf or build-titles; repeatable.", show_default="bundled"),
]
IdColumn = Annotated[str, Option(metavar="NAME", help="The column with each document's id.")]
TitleColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column with titles.", show_default="title, if any")
]
TextColumn = Annotated[str, Option(metavar="NAME", help="The column with the text.")]
MinCount = Annotated[int, Option(min=1, metavar="N", help="Leave out n-grams that fewer documents hold.")]
MaxWords = Annotated[int, Option(min=1, max=8, metavar="N", help="The most words in an n-gram.")]
Master = Annotated[str | None, Option(metavar="URL", help="Spark's master.", show_default="all local cores")]
Partitions = Annotated[
    int | None, Option(min=1, metavar="N", help="Tasks to share the documents among.", show_default="by input size")
]
Verbose = Annotated[bool, Option("--verbose", help="Show Spark's log, and its errors in full.")]


def _setting(panel: str, metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help, show_default="the method's", rich_help_panel=f"Settings of {panel}")


_KIM_KAN = "Kim & Kan's methods"
Rules = Annotated[str | None, _setting(_KIM_KAN, "LIST", "Candidate selection rules, such as 1,2,5,6.")]
Features = Annotated[str | None, _setting(_KIM_KAN, "LIST", "Features by the paper's names, such as F1a,F2,F4.")]
Classifier = Annotated[str | None, _setting(_KIM_KAN, "NAME", f"One of {', '.join(CLASSIFIERS)}.")]
