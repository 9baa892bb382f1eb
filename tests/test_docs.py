"""Runs the examples of each page in order: blocks of `sh`, of `python`, and of `console`, whose output must match."""

import doctest
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from typer.main import get_command

from kpe_spark.cli.app import app
from scripts.shared_data import ROOT
from tests.support import kpe

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUN_BY_CI = ("scripts/run", "scripts/test")


def output_of(line, capsys):
    program, *arguments = shlex.split(line, comments=True)
    if program == "kpe" and "|" not in arguments:
        return kpe(capsys, *arguments).out
    if program == "spark-submit":  # the job runs in the shared session; cli/test_commands.py submits one for real
        job = arguments[next(at for at, argument in enumerate(arguments) if argument.endswith(".py")) :]
        with patch.object(sys, "argv", job), pytest.raises(SystemExit, match=r"^0$"):
            runpy.run_path(job[0], run_name="__main__")
        return capsys.readouterr().out
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", line], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.usefixtures("commands_share_spark")
@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    for name in ("examples", "jobs"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, block in BLOCK.findall(page.read_text()):
        if kind == "python":  # the JVM stays in the folder where it started
            exec(re.sub(r'"(?=out/|examples/)', f'"{tmp_path}/', block), names)
        elif kind == "sh":
            for line in block.splitlines():
                if not line.startswith(RUN_BY_CI):
                    output_of(line, capsys)
        else:
            for command in re.split(r"(?m)^\$ ", block)[1:]:
                line, _, expected = command.partition("\n")
                printed = output_of(line, capsys)
                assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_flag_is_in_the_manual():
    manual = set(re.findall(r"--[a-z-]+", "".join(page.read_text() for page in PAGES)))
    flags = {name for command in get_command(app).commands.values() for flag in command.params for name in flag.opts}
    assert {name for name in flags if name.startswith("--")} - manual <= {"--output"}
