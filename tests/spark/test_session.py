import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from py4j.protocol import Py4JNetworkError

from kpe_spark.errors import KpeError
from kpe_spark.spark.session import _signals_deferred, session


@pytest.mark.parametrize(("interrupts", "finishes"), [(1, True), (2, False)])
def test_the_first_interrupt_waits_for_the_jvm_to_start(interrupts, finishes):
    before, finished = signal.signal(signal.SIGINT, signal.default_int_handler), False
    with pytest.raises(KeyboardInterrupt), _signals_deferred():
        for _ in range(interrupts):
            signal.raise_signal(signal.SIGINT)
        finished = True
    assert finished == finishes and signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.each_spark
def test_a_killed_worker_is_retried_and_an_interrupt_prints_no_traceback():
    """Both need a JVM of their own, and share one."""
    program = """
import contextlib, os, signal, threading
from pyspark import TaskContext
from kpe_spark.spark.session import session
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
with contextlib.suppress(KeyboardInterrupt), session("test", None, False, 0) as spark:
    attempt = lambda _: TaskContext.get().attemptNumber() or os.kill(os.getpid(), signal.SIGKILL)
    print(spark.sparkContext.parallelize([0], 1).map(attempt).collect())
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    spark._jvm.Thread.sleep(60_000)
    print("not interrupted")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout == "[1]\n" and "Traceback" not in done.stderr


@pytest.mark.parametrize(("first", "reported"), [(KeyboardInterrupt, KeyboardInterrupt), (ValueError, KpeError)])
def test_an_interrupt_is_not_hidden_by_a_jvm_that_has_gone(monkeypatch, first, reported):
    @contextmanager
    def failing_to_stop(*_):
        try:
            yield
        finally:
            raise Py4JNetworkError("Answer from Java side is empty")

    monkeypatch.setattr("kpe_spark.spark.session.start_session", failing_to_stop)
    with pytest.raises(reported), session("test", None, False, 0):
        raise first
