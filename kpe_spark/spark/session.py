"""This module starts and stops the Spark session of a command."""

import logging
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from kpe_spark.errors import KpeError
from kpe_spark.spark.executors import advice_on
from kpe_spark.spark.versions import ARROW_BATCH_LIMIT, NEWEST_JAVA, OLDEST_JAVA

_INSTALL_JAVA = "Install Java 17 (apt install openjdk-17-jre-headless, or brew install openjdk@17)"

_FOR_DOCUMENTS = ARROW_BATCH_LIMIT | {
    "spark.sql.parquet.columnarReaderBatchSize": "256",
    # Extraction is slow by the byte, so splits must be small to end together.
    "spark.sql.files.maxPartitionBytes": str(16 << 20),
    "spark.sql.files.openCostInBytes": str(256 << 10),
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",  # for kept columns; the default loses the zone
}
_ON_ONE_MACHINE = {"spark.driver.memory": "4g", "spark.ui.enabled": "false"}
_ATTEMPTS = 3  # at each task; a local master allows only one by itself, so a killed worker would end the job
_SMALL_BYTES = 50_000_000  # with less text, the JVM's optimising compiler costs more than it saves


def require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=os.path.join(home, "bin") if home else None)
    if not java:
        where = f"in JAVA_HOME ({home})" if home else "on the PATH"
        raise KpeError(f"Spark needs Java, and there is none {where}. {_INSTALL_JAVA}.")
    printed = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', printed)
    if not version or not OLDEST_JAVA <= int(version[1]) <= (NEWEST_JAVA or math.inf):
        raise KpeError(f"{java} is {f'Java {version[1]}' if version else 'not a working Java'}. {_INSTALL_JAVA}.")


def start_session(
    name: str, master: str | None = None, verbose: bool = False, text_bytes: float = math.inf
) -> SparkSession:
    """Under spark-submit, the master and settings given there stand."""
    submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    settings = {"spark.ui.showConsoleProgress": "false"}
    if not verbose:
        settings["spark.log.level"] = "OFF"
        warnings.filterwarnings("ignore", module="pyspark")
        logging.disable(logging.ERROR)  # py4j logs tracebacks for Ctrl-C, some of them on the root logger
    if not submitted:
        require_java()
        master = master or f"local[*,{_ATTEMPTS}]"
        settings["spark.app.name"] = f"kpe {name}"
        # Both let Spark start where this environment is not the activated one.
        os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)
        if master.startswith("local"):
            os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
            os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
            quick = " -XX:TieredStopAtLevel=1" if text_bytes < _SMALL_BYTES else ""
            settings |= _ON_ONE_MACHINE | {"spark.driver.defaultJavaOptions": f"-XX:+UseParallelGC{quick}"}
    if master:
        settings["spark.master"] = master

    with _signals_deferred(), _jvm_banner_hidden(not submitted and not verbose):
        spark = SparkSession.builder.config(map=dict(settings)).getOrCreate()
    for key, value in _FOR_DOCUMENTS.items():
        if spark.conf.get(key, None) is None:
            spark.conf.set(key, value)
    return spark


@contextmanager
def session(name: str, master: str | None, verbose: bool, text_bytes: float) -> Iterator[SparkSession]:
    """Yields a session, and stops it afterwards. Spark's failures become one line, unless `verbose`."""
    try:
        with start_session(name, master, verbose, text_bytes) as spark:
            yield spark
    except (PySparkException, Py4JError) as error:
        if interrupt := _interrupt_behind(error):
            raise interrupt from None
        if verbose:
            raise
        if "JAVA_GATEWAY_EXITED" in str(error):
            raise KpeError("Spark did not start. Check --master and Spark's settings; --verbose shows why.") from error
        if advice := advice_on(str(error)):
            raise KpeError(advice) from error
        raise KpeError(f"Spark failed: {cause_of(error)} (--verbose shows its log)") from error


def _interrupt_behind(error: BaseException | None) -> BaseException | None:
    """Finds an interrupt behind an error. Ctrl-C reaches the JVM too, so stopping the session after it may fail."""
    while isinstance(error, Exception):
        error = error.__context__
    return error


def cause_of(error: Exception) -> str:
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    causes = [line for line in lines if re.match(r"(Caused by: |: )?[\w.]+(Error|Exception): ", line)]
    return (causes[-1] if causes else lines[0] if lines else repr(error)).removeprefix("Caused by: ").lstrip(": ")[:500]


@contextmanager
def _jvm_banner_hidden(hide: bool) -> Iterator[None]:
    """The JVM prints warnings before any setting applies, to the standard error that it inherits here."""
    if not hide:
        yield
        return
    sys.stderr.flush()
    original = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """A JVM whose launch is broken off never ends, and holds the standard output open. A second signal is not held."""
    received: list[int] = []

    def restore() -> None:
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def defer(number: int, _: object) -> None:
        received.append(number)
        restore()

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.getsignal(number) for number in numbers}
    for number in numbers:
        signal.signal(number, defer)
    try:
        yield
    finally:
        restore()
        if received:
            signal.raise_signal(received[0])
