"""The first table in docs/architecture.md is the rule."""

import ast
import re

from kpe_spark.languages import MODULES
from scripts.shared_data import ROOT

PACKAGE = ROOT / "kpe_spark"
ROWS = re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs" / "architecture.md").read_text().partition("\n## ")[0])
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


def reaching_into(folder, parts, allowed=()):
    """Lists the imports of these parts of a folder that come from outside the part itself."""
    found = []
    for path in PACKAGE.rglob("*.py"):
        own = list(path.relative_to(PACKAGE).with_suffix("").parts)
        for package, *name in imported(path) if "/".join(own) not in allowed else ():
            if package == "kpe_spark" and name[0] == folder and name[1] in parts and own[:2] != name[:2]:
                found.append((own, name))
    return found


def test_nothing_else_imports_a_language():
    languages = {module.rpartition(".")[2] for module in MODULES.values()}
    assert languages and not reaching_into("languages", languages)


def test_only_the_registry_imports_a_method():
    methods = {path.stem for path in (PACKAGE / "methods").iterdir()} - {"common", "registry", "loading"}
    assert reaching_into("methods", methods) and not reaching_into("methods", methods, ["methods/registry"])
