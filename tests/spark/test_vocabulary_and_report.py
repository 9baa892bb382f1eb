"""Runs with a vocabulary, through the commands, and the reports on them."""

import shutil

import pytest

from kpe_spark import Extractor
from kpe_spark.ml import KeyphraseExtractor
from kpe_spark.report.contents import gather
from kpe_spark.report.source import Source
from scripts.shared_data import as_table
from tests.support import ABSTRACTS, ENERGY, VOCABULARY, kpe, read, read_jsonl, write_jsonl

DOCUMENTS = [{"id": each.id, "title": each.title, "text": each.text} for each in read(ENERGY)]

pytestmark = pytest.mark.usefixtures("commands_share_spark")


def test_extract_and_the_stage_give_the_terms_of_extractor(spark, capsys, tmp_path):
    vocabulary = tmp_path / "large.csv"  # large enough to go to workers as a file
    vocabulary.write_text(VOCABULARY.read_text() + "".join(f"X{n},{'unheard ' * 100}{n},\n" for n in range(6000)))
    flags = "--vocabulary", vocabulary, "--format", "jsonl", "--keep-text"
    assert "6,009 terms" in kpe(capsys, "extract", ENERGY, "-o", tmp_path / "out", *flags).out
    expected = Extractor(vocabulary=VOCABULARY).extract_batch(as_table(DOCUMENTS)).to_pylist()
    written = [row for file in (tmp_path / "out").glob("*.jsonl") for row in read_jsonl(file)]
    stage = KeyphraseExtractor(titleCol="title", vocabulary=VOCABULARY).transform(spark.createDataFrame(DOCUMENTS))
    for rows in (written, [row.asDict(recursive=True) for row in stage.collect()]):
        assert {row["id"]: row["keyphrases"] for row in rows} == {row["id"]: row["keyphrases"] for row in expected}

    contents = gather(Source.of(tmp_path / "out"))
    stored = sum(any(found["term_id"] == "V2" for found in row["keyphrases"]) for row in expected)
    assert contents.leading[0] == (("Energy storage",), stored) and ("battery storage", True) in contents.sample[9].text


def test_an_index_knows_its_vocabulary_by_content(capsys, tmp_path):
    documents = write_jsonl(tmp_path / "a.jsonl", [*ABSTRACTS[:2], {"id": "no text"}])
    command, moved = ("index", documents, "--index", tmp_path / "index"), shutil.copy(VOCABULARY, tmp_path)
    kpe(capsys, *command, "--vocabulary", VOCABULARY)
    assert "Nothing to publish" in kpe(capsys, *command, "--vocabulary", moved).out
    assert "[Heat pumps]" in kpe(capsys, "search", "heat pump", "--index", tmp_path / "index").out
    (tmp_path / "other.txt").write_text("Sepsis")
    assert "other contents" in kpe(capsys, *command, "--vocabulary", tmp_path / "other.txt", code=2).err

    kpe(capsys, "report", tmp_path / "index", "-o", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    assert "0 new, 0 changed, 2 unchanged, 1 rejected" in page and "no column &#39;text&#39;" in page
    assert "failed: " in page and "<mark>Air-source heat pumps</mark>" in page
