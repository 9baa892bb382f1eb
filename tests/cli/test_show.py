import io
import json
import subprocess
import sys

import pytest

from kpe_spark import Extractor
from kpe_spark.methods.registry import METHODS
from scripts.shared_data import as_table
from tests.support import ABSTRACTS, CORPUS, ENERGY, VOCABULARY, kpe


def show(capsys, *arguments, code=0):
    return "".join(kpe(capsys, "show", *arguments, code=code))


def test_json_is_the_row_that_extract_gives(capsys):
    row = json.loads(show(capsys, CORPUS / "abstracts.jsonl", "--id", ABSTRACTS[3]["id"], "--method", "kea", "--json"))
    [expected] = Extractor("kea").extract_batch(as_table(ABSTRACTS[3:4])).to_pylist()
    assert row == expected | {name: ABSTRACTS[3][name] for name in ("title", "text")}


def test_standard_input_stays_text(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\x1b It is the peat bog. [/b] :smile:\r\n")))
    ranking, _, text = show(capsys, "--top-k", "2", "--stop-words", "smile,b").splitlines()[1:4]
    assert ranking.startswith("  2. ") and text == "  It is the [peat bog]. [/b] :smile: "


@pytest.mark.parametrize("method", METHODS)
def test_answers_are_the_same_in_words_and_in_json(capsys, method):
    asked = CORPUS / "paper.txt", "--method", method, "--explain", "--why-not", "zebra", "--why-not", "keyphrases"
    printed, shown = show(capsys, *asked), json.loads(show(capsys, *asked, "--json"))
    assert all(row["explanation"]["reasons"][0]["text"] in printed for row in shown["keyphrases"])
    assert all(f"{answer['phrase']}: {answer['reason']}" in printed for answer in shown["why_not"])
    assert len(shown["keyphrases"]) == 10 and shown["why_not"][0]["rule"] == "absent"
    assert ("clusters" in shown) == ("Clusters, each" in printed) == (method == "exemplar")


@pytest.mark.parametrize("method", ["ranker", "kea", "exemplar"])
def test_an_empty_text_can_be_explained(capsys, tmp_path, method):
    (tmp_path / "a.txt").write_text("")
    printed = show(capsys, tmp_path / "a.txt", "--method", method, "--explain", "--why-not", "peat")
    assert printed.startswith("No keyphrases.") and "peat: It is not in the text" in printed


def test_terms_have_their_ids(capsys):
    with pytest.warns(match="first of several documents, 'E01'"):
        assert "Energy storage (1)  <V2>" in show(capsys, ENERGY, "--vocabulary", VOCABULARY)


def test_faults_are_named(capsys, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"caf\xe9")
    assert "not valid UTF-8" in show(capsys, tmp_path / "a.txt", code=1)
    assert "no document with the id 'x'" in show(capsys, CORPUS / "abstracts.jsonl", "--id", "x", code=1)


def test_nothing_slow_is_imported():
    program = "import atexit, sys; from kpe_spark.cli import main; atexit.register(lambda: print(*sys.modules)); main()"
    done = subprocess.run([sys.executable, "-c", program, "show", CORPUS / "paper.txt"], capture_output=True, text=True)
    assert done.returncode == 0 and not {"pyspark", "sklearn", "nltk"} & set(done.stdout.splitlines()[-1].split())
