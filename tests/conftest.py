import os
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings

# No deadline: the first example of a test may compile a kernel.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

# Quick compilation only, in spark-submit too: it halves the JVM's start, and the inputs here are tiny.
os.environ["SPARK_SUBMIT_OPTS"] = os.environ.get("SPARK_SUBMIT_OPTS", "") + " -XX:TieredStopAtLevel=1"


@pytest.fixture(scope="session")
def spark():
    from kpe_spark.spark.session import start_session

    session = start_session("tests", "local[2]")
    session.conf.set("spark.sql.shuffle.partitions", "4")
    yield session
    session.stop()


@pytest.fixture
def commands_share_spark(spark, monkeypatch):
    """Commands run in this process then use that session, and leave it running."""
    monkeypatch.setattr("kpe_spark.spark.session.session", lambda *_: nullcontext(spark))
