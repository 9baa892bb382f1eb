"""The probe's code, run here. scripts/check/cluster.py runs it on a cluster."""

import pytest

from kpe_spark.kernels.installed import source_digest
from kpe_spark.spark.executors import _probe, advice_on


def test_each_lack_is_named(tmp_path):
    def faults(packages=("numpy",), digest=None, shared=tmp_path, inputs=(__file__,)):
        return "".join(_probe(list(packages), digest or source_digest(), str(shared), list(inputs))(None))

    assert faults() == ""
    assert "lacks no_such_package in its Python" in faults(packages=["no_such_package"])
    assert "another version of kpe-spark" in faults(digest="older")
    assert f"cannot see {tmp_path / 'output'}" in faults(shared=tmp_path / "output")
    assert f"cannot see {tmp_path / 'input'}" in faults(inputs=[str(tmp_path / "input")])


@pytest.mark.parametrize(
    "failure, advice",
    [
        ('java.io.IOException: Cannot run program "/opt/py": error=2', "no Python at /opt/py"),
        ("Python in worker has different version (3, 9) than that in driver 3.11, PySpark", "3.9, and the driver 3.11"),
        ("Python in worker has different version: 3.9 than that in driver: 3.11, PySpark", "3.9, and the driver 3.11"),
        ("ModuleNotFoundError: No module named 'numba'", "lacks numba"),
    ],
)
def test_a_tasks_failure_becomes_advice(failure, advice):
    assert advice in advice_on(failure) and advice_on("No space left on device") is None
