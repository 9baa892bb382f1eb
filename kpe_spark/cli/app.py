"""This module lists the commands. Each checks all that it can before it starts Spark, which takes seconds."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Annotated

from typer import Context, Exit, Option, Typer

from kpe_spark.cli import batch_commands as batch
from kpe_spark.cli import index_commands as indexing
from kpe_spark.cli import result_commands as results
from kpe_spark.cli.config import read_config
from kpe_spark.cli.show import show
from kpe_spark.cli.signatures import with_flag_groups
from kpe_spark.cli.terminal import quietly

EXAMPLES: dict[Callable[..., None], str] = {
    batch.extract: "papers/ abstracts.csv -o keyphrases --top-k 15",
    batch.build_idf: "papers/ -o idf",
    batch.build_titles: "titles.txt.gz -o titles",
    batch.build_wikipedia: "enwiki-pages-articles.xml.bz2 -o wikipedia",
    batch.train: "labelled.csv -o model --style tags",
    results.evaluate: "keyphrases --gold labelled.csv",
    results.report: "keyphrases --documents papers/ -o report.html",
    indexing.index: "papers/ --index index --prune",
    indexing.export: "--index index -o keyphrases --format jsonl",
    indexing.search: "'heat pump' --index index",
    show: "paper.pdf --explain --why-not 'heat pump'",
}
_ANSWERING = (results.evaluate, indexing.search, show)  # what these print is their result, and no summary
_CONFIG_HELP = "A TOML file of flags, such as top-k = 15. Those on the command line win."
_Quiet = Annotated[bool, Option("--quiet", "-q", help="Print no progress or summary, only warnings and errors.")]


@dataclass(frozen=True)
class _Everywhere:
    config: Annotated[str | None, Option(metavar="FILE", help=_CONFIG_HELP, is_eager=True, callback=read_config)] = None
    quiet: _Quiet = False


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"kpe-spark {version('kpe-spark')}")
        raise Exit


app = Typer(
    help="Keyphrase extraction for large document collections, on Apache Spark.",
    epilog="Example: kpe extract papers/ -o keyphrases\n\nkpe COMMAND --help lists a command's flags.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)


@app.callback()
def _before_the_command(
    context: Context,
    version: Annotated[
        bool, Option("--version", help="Print the version.", is_eager=True, callback=_print_version)
    ] = False,
    config: Annotated[str | None, Option(metavar="FILE", help=_CONFIG_HELP)] = None,
    quiet: _Quiet = False,
) -> None:
    given = {name: value for name, value in (("config", config), ("quiet", quiet)) if value}
    context.default_map = {str(context.invoked_subcommand): given}


def _add(command: Callable[..., None], example: str) -> None:
    def around(flags: _Everywhere) -> AbstractContextManager[None]:
        return quietly(keep_output=command in _ANSWERING) if flags.quiet else nullcontext()

    name = command.__name__.replace("_", "-")
    app.command(name, epilog=f"Example: kpe {name} {example}")(with_flag_groups(command, _Everywhere, around))


for _command, _example in EXAMPLES.items():
    _add(_command, _example)
