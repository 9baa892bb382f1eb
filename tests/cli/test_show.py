import io
import json
import subprocess
import sys

import pytest
from shared_data import as_table

from kpe_spark import Extractor
from kpe_spark.cli import main
from tests.support import ABSTRACTS, CORPUS


def show(capsys, *arguments, code=0):
    with pytest.raises(SystemExit) as stopped:
        main(["show", *map(str, arguments)])
    assert stopped.value.code == code
    return "".join(capsys.readouterr())


def test_json_is_the_row_that_extract_gives(capsys):
    row = json.loads(show(capsys, CORPUS / "abstracts.jsonl", "--id", ABSTRACTS[3]["id"], "--method", "kea", "--json"))
    [expected] = Extractor("kea").extract_batch(as_table(ABSTRACTS[3:4])).to_pylist()
    assert row == expected | {name: ABSTRACTS[3][name] for name in ("title", "text")}


def test_standard_input_stays_text(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\x1b It is the peat bog. [/b] :smile:\r\n")))
    ranking, _, text = show(capsys, "--top-k", "2", "--stop-words", "smile,b").splitlines()[1:4]
    assert ranking.startswith("  2. ") and text == "  It is the [peat bog]. [/b] :smile: "


def test_faults_are_named(capsys, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"caf\xe9")
    assert "not valid UTF-8" in show(capsys, tmp_path / "a.txt", code=1)
    assert "no document with the id 'x'" in show(capsys, CORPUS / "abstracts.jsonl", "--id", "x", code=1)


def test_nothing_slow_is_imported():
    program = "import atexit, sys; from kpe_spark.cli import main; atexit.register(lambda: print(*sys.modules)); main()"
    done = subprocess.run([sys.executable, "-c", program, "show", CORPUS / "paper.txt"], capture_output=True, text=True)
    assert done.returncode == 0 and not {"pyspark", "sklearn", "nltk"} & set(done.stdout.splitlines()[-1].split())
