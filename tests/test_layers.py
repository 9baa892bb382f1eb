"""The table in docs/architecture.md is the rule."""

import ast
import re

from scripts.shared_data import ROOT

PACKAGE = ROOT / "kpe_spark"
ROWS = re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs" / "architecture.md").read_text())
DEPTH = {
    tuple(name.split("/")): row for row, cell in enumerate(ROWS) for name in re.findall(r"`([\w/]+?)(?:/|\.py)`", cell)
}


def depth(parts):
    return DEPTH[max((name for name in DEPTH if tuple(parts[: len(name)]) == name), key=len)]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_point_down():
    upward = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        own = depth(path.relative_to(PACKAGE).with_suffix("").parts)
        for package, *name in imported(path):
            if package in ("kpe_spark", "pyspark") and depth(name if package == "kpe_spark" else ["spark"]) < own:
                upward.append((path.name, package, name))
    assert not upward


def test_few_modules_lie_loose():
    assert len(list(PACKAGE.glob("*.py"))) <= 7
