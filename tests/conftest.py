import os
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings

# No deadline: the first example of a test may compile a kernel.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

# Quick compilation only, in spark-submit too: it halves the JVM's start, and the inputs here are tiny.
os.environ["SPARK_SUBMIT_OPTS"] = os.environ.get("SPARK_SUBMIT_OPTS", "") + " -XX:TieredStopAtLevel=1"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `--dist loadgroup`, one process runs all that needs Spark, so that one JVM serves it."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("spark" if "spark" in item.fixturenames else item.path.name))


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
