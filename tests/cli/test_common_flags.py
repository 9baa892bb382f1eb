import io
import json
import shlex
import sys
import time
import tomllib

import pytest
from typer.main import get_command

from kpe_spark.cli import progress
from kpe_spark.cli.app import app
from kpe_spark.progress import counting
from scripts.shared_data import ROOT
from tests.support import ABSTRACTS, CORPUS, kpe, write_jsonl

COMMANDS = get_command(app).commands


def test_version(capsys):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert kpe(capsys, "--version").out == f"kpe-spark {project['version']}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_that_parses(capsys, name):
    example = " ".join(kpe(capsys, name, "--help").out.split()).partition("Example: ")[2]
    program, command, *arguments = shlex.split(example)
    assert (program, command) == ("kpe", name) and COMMANDS[name].make_context(name, arguments).params


@pytest.fixture
def config(tmp_path):
    def write(content):
        (tmp_path / "kpe.toml").write_text(content, "utf-8-sig")
        return "--config", tmp_path / "kpe.toml"

    return write


def test_flags_beat_a_commands_table_which_beats_the_top(capsys, config):
    def shown(*arguments):
        return json.loads(kpe(capsys, *arguments).out)["keyphrases"]

    top = f"top_k = 2\nprune = true\njson = true\nfile = '{CORPUS / 'paper.txt'}'\nrules = [2, 5]\nstop-words = 'a'\n"
    assert shown("show", *config(top)) == shown("show", CORPUS / "paper.txt", "--top-k=2", "--rules=2,5", "--json")
    both = config(top + "[show]\ntop-k = 3\n[index]\ntop-k = 4")
    assert [len(shown(*given)) for given in (["show", *both], [*both, "show"], ["show", "--top-k=5", *both])] == [
        3,
        3,
        5,
    ]


@pytest.mark.parametrize(
    "content, message",
    [
        ("topk = 3", "no flag named 'topk'. Did you mean 'top-k'?"),
        ("[extract]\nprune = true", "no flag of extract named 'prune'"),
        ("[indx]", "Did you mean 'index'?"),
        ("method = ranker", "line 1"),
        ("method = ['a', 'b']", "'--method' takes one value"),
        ("stop-phrases = false", "not true or false"),
        ("top-k = 1\ntop_k = 2", "top-k is given twice"),
        ("window = 2.5", "'--window'"),
        ("explain = 'perhaps'", "'--explain'"),
    ],
)
def test_a_faulty_config_gets_one_line(capsys, config, content, message):
    [line] = kpe(capsys, "show", CORPUS / "paper.txt", *config(content), code=2).err.splitlines()
    assert message in line


@pytest.mark.usefixtures("commands_share_spark")
def test_quiet_leaves_warnings_and_answers(capsys, tmp_path):
    documents = write_jsonl(tmp_path / "a.jsonl", [*ABSTRACTS, {"id": "no text"}])
    with pytest.warns(match="1 rejected, and listed in"):
        assert kpe(capsys, "--quiet", "extract", documents, "-o", tmp_path / "out") == ("", "")
    assert "10 gold" in kpe(capsys, "evaluate", tmp_path / "out", "--gold", CORPUS / "abstracts.jsonl", "-q").out


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_is_a_bar_in_a_terminal_and_lines_elsewhere(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    for name in ("PATIENCE_SECONDS", "_POLL_SECONDS", "_LINE_SECONDS"):
        monkeypatch.setattr(progress, name, 0.01)
    with progress.show_progress("report"):
        for _ in counting(range(3000), "reading", lambda _: 1000):
            if "report: reading, " in screen.getvalue():
                break
            time.sleep(0.01)
    assert ",000 done" in screen.getvalue() and ("\x1b" in screen.getvalue()) == terminal


def test_a_vocabulary_has_an_encoding_of_its_own(capsys, tmp_path):
    (tmp_path / "a.txt").write_text("A café by the sea.", "cp1252")
    (tmp_path / "terms.csv").write_text("id,label\n7,Cafés", "utf-8-sig")
    (tmp_path / "old.csv").write_text("id,label\n7,Cafés", "cp1252")
    show = "show", tmp_path / "a.txt", "--encoding=cp1252", "--vocabulary"
    assert "Cafés (1)  <7>" in kpe(capsys, *show, tmp_path / "terms.csv").out
    assert "--vocabulary-encoding" in kpe(capsys, *show, tmp_path / "old.csv", code=1).err
    assert "Cafés (1)  <7>" in kpe(capsys, *show, tmp_path / "old.csv", "--vocabulary-encoding=cp1252").out


@pytest.mark.usefixtures("commands_share_spark")
def test_evaluate_and_report_read_gold_as_the_run_read_its_documents(capsys, tmp_path):
    (source := tmp_path / "a.csv").write_text("Ref,Summary,Terms\nr1,Café heat pumps.,heat pumps; valves", "cp1252")
    assert "--text-column" in kpe(capsys, "extract", source, "-o", tmp_path / "out", "--encoding=cp1252", code=1).err
    kpe(
        capsys,
        "extract",
        source,
        "-o",
        tmp_path / "out",
        "--id-column=Ref",
        "--text-column=Summary",
        "--encoding=cp1252",
    )
    evaluate = "evaluate", tmp_path / "out", "--gold", source
    assert "--labels-column" in kpe(capsys, *evaluate, code=1).err
    printed = kpe(capsys, *evaluate, "--labels-column=Terms").out
    assert "1 gold documents; 0 have no prediction" in printed and "--top-k 10" in printed
    kpe(capsys, "report", tmp_path / "out", "--documents", source, "--labels-column=Terms", "-o", tmp_path / "a.html")
    assert "valves" in (tmp_path / "a.html").read_text()
