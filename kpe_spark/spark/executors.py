"""This module checks the executors before any work, so that what one lacks gives one clear error."""

import re
from collections.abc import Callable, Iterator

from py4j.protocol import Py4JError
from pyspark.sql import SparkSession

from kpe_spark.errors import KpeError
from kpe_spark.formats.inputs import Inputs
from kpe_spark.kernels.installed import source_digest
from kpe_spark.store.locations import Location

_PACKAGES = ("numpy", "numba", "pandas", "pyarrow", "scipy", "threadpoolctl")
_READERS = (
    "bibtexparser",
    "docx",
    "lxml",
    "mwparserfromhell",
    "openpyxl",
    "pylatexenc",
    "rispy",
    "trafilatura",
    "w3lib",
    "yaml",
)
_MOST_TASKS = 256
_SHIP = "Ship the driver's environment to them: scripts/pack makes an archive for spark-submit --archives."


def require_executors(spark: SparkSession, shared: Location | None = None, inputs: Inputs | None = None) -> None:
    """`shared` is a folder that the driver has just made, and so tells whether executors have its file system."""
    context = spark.sparkContext
    if re.fullmatch(r"local(\[.*\])?", str(context.master)):
        return
    files = inputs.files if inputs else ()
    extras = [format.extra.module for format in inputs.formats if format.extra] if inputs else []
    packages = [*_PACKAGES, *(_READERS if inputs else ()), *extras]
    sampled = [str(file.location) for file in files[:: 1 + len(files) // 8]]
    probe = _probe(packages, source_digest(), str(shared) if shared else None, sampled)
    tasks = min(2 * context.defaultParallelism, _MOST_TASKS)
    try:
        faults = context.parallelize(range(tasks), tasks).mapPartitions(probe).collect()
    except Py4JError as error:
        if advice := advice_on(str(error)):
            raise KpeError(advice) from error
        raise
    if faults:
        raise KpeError(min(faults))


def advice_on(failure: str) -> str | None:
    """Returns advice if a task's failure shows what its executor lacks. One that joins late has not been checked."""
    if found := re.search(r'Cannot run program "([^"]+)"', failure):
        return f"The executors have no Python at {found[1]}. Name theirs in PYSPARK_PYTHON. {_SHIP}"
    if found := re.search(
        r"Python in worker has different version:? \(?(\d+)\D+(\d+)\)?.*?driver:? (\d+\.\d+)", failure
    ):
        return f"The executors run Python {found[1]}.{found[2]}, and the driver {found[3]}. {_SHIP}"
    if found := re.search(r"No module named '([\w.]+)'", failure):
        return f"An executor's Python lacks {found[1]}. {_SHIP}"
    return None


def _probe(
    packages: list[str], digest: str, shared: str | None, inputs: list[str]
) -> Callable[[object], Iterator[str]]:
    """A nested function travels as code, so it runs where this package is absent. It may use no global but strings."""

    def faults(_: object) -> Iterator[str]:
        import os
        import socket
        import sys
        from importlib.util import find_spec

        executor = f"The executor on {socket.gethostname()}"
        if lacking := [name for name in ("kpe_spark", *packages) if not find_spec(name)]:
            yield f"{executor} lacks {', '.join(lacking)} in its Python, {sys.executable}. {_SHIP}"
            return
        try:
            from kpe_spark.kernels import installed
            from kpe_spark.store import locations

            same = installed.source_digest() == digest
        except (ImportError, AttributeError) as error:
            yield f"{executor} cannot load kpe_spark: {error}. {_SHIP}"
            return
        if not same:
            yield f"{executor} has another version of kpe-spark than the driver. {_SHIP}"
            return
        for path in filter(None, [shared, *inputs]):
            place = locations.Location.of(path)
            if not place.exists():
                yield f"{executor} cannot see {place}. Inputs and outputs must be on a file system that all share."
                return
            if path == shared and place.is_local and not os.access(place.path, os.W_OK):
                yield f"{executor} may not write in {place}. Let its user write where the driver does."
                return

    return faults
