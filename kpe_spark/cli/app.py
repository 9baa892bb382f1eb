"""The list of commands. Each checks all that it can before it imports and starts Spark, which takes seconds."""

from typer import Typer

from kpe_spark.cli import batch_commands as batch
from kpe_spark.cli import index_commands as indexing
from kpe_spark.cli.groups import with_flag_groups
from kpe_spark.cli.show import show

app = Typer(
    help="Keyphrase extraction for large document collections, on Apache Spark.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

for command in (
    batch.extract,
    batch.build_idf,
    batch.build_titles,
    batch.build_wikipedia,
    batch.train,
    batch.evaluate,
    indexing.index,
    indexing.export,
    indexing.search,
    show,
):
    app.command()(with_flag_groups(command))
