import os
import shutil
import subprocess
import sys

import pytest

from kpe_spark.kernels.installed import folder_digest
from scripts.shared_data import ROOT

KERNEL = """
from kpe_spark.kernels.compiled import kernel
from kpe_spark.new_folder.constants import ANSWER

@kernel
def answer():
    return ANSWER
"""


@pytest.fixture
def answer_and_hits(tmp_path):
    package = tmp_path / "kpe_spark"
    shutil.copytree(ROOT / "kpe_spark" / "kernels", package / "kernels")
    (package / "new_folder").mkdir()
    (package / "__init__.py").touch()
    (package / "new_folder" / "user.py").write_text(KERNEL)
    program = "from kpe_spark.new_folder.user import answer; print(answer(), len(answer.stats.cache_hits))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def answer_and_hits(value):
        (package / "new_folder" / "constants.py").write_text(f"ANSWER = {value}")
        return subprocess.check_output([sys.executable, "-Bc", program], cwd=tmp_path, env=environment).split()

    return answer_and_hits


def test_a_kernel_follows_a_constant_in_a_file_that_no_list_names(answer_and_hits):
    assert [answer_and_hits(value) for value in (1, 2, 1)] == [[b"1", b"0"], [b"2", b"0"], [b"1", b"1"]]


def test_a_damaged_cache_is_compiled_again_and_mended(answer_and_hits, tmp_path):
    answer_and_hits(1)
    for suffix in ("nbi", "nbc"):
        [file] = (tmp_path / "cache").rglob(f"*.{suffix}")
        file.write_bytes(file.read_bytes()[:40])
        assert answer_and_hits(1) == [b"1", b"0"]
    assert answer_and_hits(1) == [b"1", b"1"]


def test_moving_a_source_changes_the_digest(tmp_path):
    (tmp_path / "a.py").write_text("A = 1")
    before = folder_digest(tmp_path, (".py",))
    (tmp_path / "notes.txt").touch()
    assert folder_digest(tmp_path, (".py",)) == before
    (tmp_path / "a.py").rename(tmp_path / "b.py")
    assert folder_digest(tmp_path, (".py",)) != before
