"""A format that the package has never heard of is read everywhere, given one line of the registry."""

import pytest

from kpe_spark import InputError
from kpe_spark.formats import registry
from kpe_spark.formats.files import Extra, Format
from kpe_spark.formats.lines import numbered_lines
from tests.support import kpe, read, read_rows


def card_records(file, columns):
    for source, line in numbered_lines(file):
        yield source, dict(zip(("id", "year", "text"), line.strip().split("~"), strict=True))


CARDS = Format("cards", (".cards",), card_records, own_columns=True)


@pytest.fixture
def cards(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.cards").write_text("a~2020~Peat bogs store carbon.\nb~2021~Divers map the coral reef.\n")
    return tmp_path / "in"


@pytest.mark.usefixtures("commands_share_spark")
def test_the_commands_read_it(cards, monkeypatch, capsys, tmp_path):
    assert "There are no" in kpe(capsys, "show", cards, code=1).err
    monkeypatch.setattr(registry, "FORMATS", [*registry.FORMATS, CARDS])
    assert "coral reef" in kpe(capsys, "show", cards, "--id=b").out
    kpe(capsys, "extract", cards, "-o", tmp_path / "out", "--keep-columns=year")
    assert [(row["id"], row["year"]) for row in read_rows(tmp_path / "out")] == [("a", "2020"), ("b", "2021")]


def test_a_reader_that_raises_costs_only_the_rest_of_its_file(cards, monkeypatch):
    monkeypatch.setattr(registry, "FORMATS", [CARDS])
    (cards / "a.cards").write_text("a~2020~Bogs\nno marks\n")
    good, bad = read(cards)
    assert good.text == "Bogs" and "the rest of the file cannot be read: ValueError" in bad.reason


def test_a_missing_extra_is_named(cards, monkeypatch):
    monkeypatch.setattr(registry, "FORMATS", [CARDS._replace(extra=Extra("cards", "no_such_module"))])
    with pytest.raises(InputError, match=r"has cards files.*pip install 'kpe-spark\[cards\]'"):
        read(cards)
