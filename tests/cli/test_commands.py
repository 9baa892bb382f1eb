"""The commands as users run them: in a process of their own where that matters, since a JVM is slow to start."""

import json
import os
import runpy
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kpe_spark import Extractor
from scripts.shared_data import ROOT, as_table
from tests.support import ABSTRACTS, CORPUS, STORED, kpe, read_rows, write_jsonl

PROGRAMS = Path(sys.executable).parent


def run(program, *arguments, **environment):
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"} | environment
    return subprocess.run([PROGRAMS / program, *arguments], env=environment, capture_output=True, text=True)


def test_extract_prints_progress_and_a_summary_and_no_log(tmp_path):
    done = run("kpe", "extract", CORPUS, "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    summary, *samples = done.stdout.splitlines()
    assert summary == f"11 documents read, 11 written, 0 rejected. Output: {tmp_path / 'out'}"
    assert len(samples) == 3 and "heat pumps" in samples[0]
    assert done.stderr and all(line.startswith("extract: ") for line in done.stderr.splitlines())


@pytest.mark.parametrize("job", sorted(ROOT.glob("jobs/*.py")), ids=lambda job: job.name)
def test_each_job_is_its_command(job, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [str(job), "--help"])
    with pytest.raises(SystemExit, match=r"^0$"):
        runpy.run_path(str(job), run_name="__main__")
    assert f"Usage: kpe {job.stem.replace('_', '-')} " in capsys.readouterr().out


@pytest.mark.usefixtures("commands_share_spark")
def test_spark_submit_extracts_with_a_table(tmp_path, capsys):
    documents = CORPUS / "abstracts.jsonl"
    kpe(capsys, "build-idf", documents, "-o", tmp_path / "idf")
    submit = "--master", "local[1]", "--conf", "spark.ui.enabled=false", ROOT / "jobs" / "extract.py"
    flags = "-o", tmp_path / "out", "--tables", tmp_path / "idf", "--top-k", "auto"
    done = run("spark-submit", *submit, documents, *flags, SPARK_LOCAL_IP="127.0.0.1")
    assert done.returncode == 0, done.stderr
    expected = Extractor(top_k="auto", tables=tmp_path / "idf").extract_batch(as_table(ABSTRACTS))
    assert read_rows(tmp_path / "out") == expected.sort_by("id").to_pylist()


@pytest.mark.parametrize("java, message", [(None, "there is none"), ('openjdk version "1.8.0_392"', "is Java 8")])
def test_missing_or_old_java_gets_one_line(tmp_path, java, message):
    if java:
        (tmp_path / "java").write_text(f"#!/bin/sh\necho '{java}' >&2\n")
        (tmp_path / "java").chmod(0o755)
    done = run("kpe", "extract", CORPUS, "-o", tmp_path / "out", PATH=str(tmp_path), JAVA_HOME="")
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and message in line and "Install Java 17" in line


@pytest.mark.parametrize(
    "arguments, code, message",
    [
        (["extract", "missing.jsonl"], 1, "does not exist"),
        (["extract", CORPUS, "--top-k", "many"], 2, "top-k must be"),
        (["extract", CORPUS, "--method", "magic"], 2, "no method 'magic'"),
        (["extract", CORPUS, "--tables", CORPUS], 1, "has no _manifest.json"),
        (["extract", CORPUS, "--vocabulary", "missing.ttl"], 1, "does not exist"),
        (["extract", CORPUS, "--topk", "5"], 2, "--top-k). See kpe extract --help."),
        (["extract", CORPUS, "--format", "xls"], 2, "'--format'"),
        (["extract"], 2, "Missing argument"),
        (["extrakt"], 2, "Did you mean 'extract'"),
        (["train", CORPUS, "--method", "tfidf"], 2, "can be trained"),
        (["train", CORPUS, "--style", "short"], 2, "no style 'short'"),
        (["extract", CORPUS, "--encoding", "hex"], 2, "no encoding 'hex'"),
        (["extract", CORPUS, "--stop-words", "missing.txt"], 1, "does not exist"),
        (["extract", CORPUS, "--stop-words", "lists/missing.words"], 1, "does not exist"),
        (["extract", CORPUS / "*.pdf"], 1, "matches no file"),
        (["train", CORPUS, "--features", "F1a,F14"], 2, "no feature 'F14'"),
        (["extract", CORPUS, "--method", "kea", "--features", "F2"], 2, "make a model with kpe train"),
    ],
)
def test_errors_are_one_line(tmp_path, capsys, arguments, code, message):
    [line] = kpe(capsys, *arguments, "-o", tmp_path / "out", code=code).err.splitlines()
    assert line.startswith("kpe: ") and message in line


@pytest.mark.usefixtures("commands_share_spark")
def test_count_files_to_a_trained_model_to_keyphrases(tmp_path, capsys):
    (tmp_path / "vocab.tsv").write_text("pump\t900\nheat\t5000\n")
    documents, tables = CORPUS / "abstracts.jsonl", ("--tables", tmp_path / "counts")
    done = kpe(capsys, "build-idf", tmp_path / "vocab.tsv", "-o", tmp_path / "counts")
    assert "2 lines of n-gram counts read" in done.out
    recipe = ("--rules", "2,5", "--features", "F1f,F2", "--classifier", "naive-bayes")
    kpe(capsys, "train", documents, "-o", tmp_path / "model", *tables, *recipe)
    kpe(capsys, "extract", documents, "-o", tmp_path / "out", *tables, "--model", tmp_path / "model")
    settings = json.loads((tmp_path / "out" / "_manifest.json").read_text())["settings"]
    assert (settings["rules"], settings["features"], settings["classifier"]) == ([2, 5], ["F1f", "F2"], "naive-bayes")
    expected = Extractor(model=tmp_path / "model", tables=tmp_path / "counts").extract_batch(as_table(ABSTRACTS))
    assert read_rows(tmp_path / "out") == expected.sort_by("id").to_pylist()


@pytest.mark.usefixtures("commands_share_spark")
def test_train_prints_a_held_out_score_beside_the_bundled_models(tmp_path, capsys):
    drafts = [(row, draft) for row in ABSTRACTS for draft in range(3)]
    documents = [row | {"id": f"{row['id']}-{n}", "text": f"{row['text']} Draft {n}."} for row, n in drafts]
    labelled = write_jsonl(tmp_path / "a.jsonl", documents)
    done = kpe(capsys, "train", labelled, "-o", tmp_path / "model", "--style", "tags")
    f1 = json.loads((tmp_path / "model" / "_manifest.json").read_text())["held_out"]["f1"]
    rows = [line.split() for line in done.out.splitlines()]
    assert ["trained", *(f"{value:.1f}" for value in f1["trained"].values())] in rows
    assert ["bundled", "tags", *(f"{value:.1f}" for value in f1["tags"].values())] in rows


@pytest.mark.usefixtures("commands_share_spark")
def test_a_spreadsheet_with_stop_lists(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(
        "Export\r\nDoc ID;Abstract\r\n7;A café has a heat pump and a peat bog.\r\n", "cp1252"
    )
    (tmp_path / "stop.txt").write_text("Heat\n")
    flags = ("--encoding", "cp1252", "--stop-words", tmp_path / "stop.txt", "--stop-phrases", "peat bogs,peat,bog")
    kpe(capsys, "extract", tmp_path / "a.csv", "-o", tmp_path / "out", "--keep-text", *flags)
    [row] = read_rows(tmp_path / "out")
    found = {row["text"][span["start"] : span["end"]] for phrase in row["keyphrases"] for span in phrase["spans"]}
    assert (row["id"], found) == ("7", {"café", "pump"})


def test_evaluate(tmp_path, capsys):
    predictions = write_jsonl(tmp_path / "predictions.jsonl", ABSTRACTS[:5])
    arguments = ("evaluate", predictions, "--gold", CORPUS / "abstracts.jsonl")
    assert "10 gold documents; 5 have no prediction" in kpe(capsys, *arguments).out
    scores = json.loads(kpe(capsys, *arguments, "--json").out)["scores"]
    assert scores["all"]["by_document"]["all"] == {"precision": 50, "recall": 50, "f1": 50}


@pytest.mark.usefixtures("commands_share_spark")
def test_a_nightly_job_is_killed_and_the_next_one_recovers(tmp_path, capsys):
    index = shutil.copytree(STORED / "v1" / "index", tmp_path / "index")
    arguments = ("index", CORPUS, "--index", index, "--summary", tmp_path / "summary.json")

    def summary():
        return json.loads((tmp_path / "summary.json").read_text())

    job = subprocess.Popen([PROGRAMS / "kpe", *arguments], stderr=subprocess.DEVNULL, start_new_session=True)
    while job.poll() is None and not any(index.glob("runs/00000003-*/counts")):
        time.sleep(0.02)
    os.killpg(job.pid, signal.SIGKILL)
    assert job.wait() == -signal.SIGKILL and summary()["status"] == "running"
    assert kpe(capsys, "search", "keyphrase extraction", "--index", index).out.startswith("0 documents")

    assert "11 documents read: 2 new, 0 changed, 9 unchanged" in kpe(capsys, *arguments).out
    assert (summary()["status"], summary()["run"], len(os.listdir(index / "runs"))) == ("published", 3, 3)
    assert "paper.txt" in kpe(capsys, "search", "keyphrase extraction", "--index", index).out

    assert "--top-k was 10" in kpe(capsys, *arguments, "--top-k", "5", code=2).err and summary()["status"] == "failed"
