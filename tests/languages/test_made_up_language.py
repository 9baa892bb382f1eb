"""A language that the package has never heard of goes through every layer, given one line of the registry."""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kpe_spark import Extractor, languages, phrase_key
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.methods.registry import METHODS
from kpe_spark.text.analysis import analyse
from kpe_spark.text.keys import hash_texts
from kpe_spark.text.section_kinds import Section
from kpe_spark.text.strings import Strings
from kpe_spark.text.tagger import ROW_BITS, weight_row
from kpe_spark.text.tags import JJ, NN, NNS, TAG_COUNT, VB
from tests.support import kpe, read_rows, write_jsonl

TEXT = "Ta vodum kalel turnat ta rotum zo milum. Ta vodumi kalel ne ta pontum novel."
LAST_TWO_LETTERS = 6  # the number of the tagger's feature


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages") / "zumbi"
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("zumbi.py"), folder / "__init__.py")
    weights = np.zeros((1 << ROW_BITS, TAG_COUNT), np.int8)
    with np.errstate(over="ignore"):
        for ending, tag in zip(Strings.of(["um", "mi", "el", "at"]).hashes(), (NN, NNS, JJ, VB), strict=True):
            weights[weight_row(LAST_TWO_LETTERS, ending, 0), tag] = 100
    np.savez_compressed(folder / "tagger", weights=weights, word_classes=Lookup.empty().packed())
    counts = Lookup.of(hash_texts(["vodum", "rotum"]), np.array([49, 9])).packed()
    settings = {"min_count": 1, "max_words": 5, "frequent_rate": 1.0}
    for name in ("idf", "titles", "frequent_words"):
        np.savez(folder / name, df=counts, counts=counts)
        manifest = {"kind": name, "settings": settings, "counts": {"written": 98, "postings": 58, "occurrences": 58}}
        (folder / f"{name}.json").write_text(json.dumps(manifest))
    return folder


@pytest.fixture(autouse=True)
def zumbi(package, monkeypatch):
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setitem(languages.MODULES, "xx", "zumbi")
    monkeypatch.setattr(languages, "_DEFAULT", "xx")
    return languages.language_of("xx")


def keys(text=TEXT, **keywords):
    return {found.key for found in Extractor(top_k=50, **keywords).extract(text)}


def test_its_tokens_and_sentences_are_its_own(zumbi):
    batch = analyse([""], ["Ta prf. Bolum'ku ne lum don't in vitro. Mr. Bolum"], zumbi)
    assert batch.tokens.to_list() == "Ta|prf|.|Bolum|'ku|ne lum|don't|in|vitro|.|Mr|.|Bolum".split("|")
    assert np.flatnonzero(batch.sentence_start).tolist() == [0, 10, 12]


def test_its_keys_are_its_own():
    assert phrase_key("Bolum'ku vodumi-rotumi") == "bolum vodum rotum"
    assert phrase_key("running mice") == "running mice"


def test_its_headings_are_its_own(zumbi):
    batch = analyse([""], ["Vodum\n\nKurzum\nTa rotum turnat.\nReferences\nTa milum."], zumbi)
    sections = dict(zip(batch.tokens.to_list(), batch.section.tolist(), strict=True))
    assert (sections["Kurzum"], sections["rotum"]) == (Section.HEADING, Section.ABSTRACT)
    assert sections["References"] == sections["milum"] == Section.ABSTRACT


def test_its_rules_hold_beyond_ascii(zumbi):
    batch = analyse([""], ["Ta rotum turnat.\nИтогум\nЖу лум turnat."], zumbi)
    assert dict(zip(batch.tokens.to_list(), batch.section.tolist(), strict=True))["Жу лум"] == Section.CONCLUSION


def test_candidates_follow_its_patterns_and_stop_words():
    expected = {"vodum", "vodum kalel", "rotum", "milum", "rotum zo milum", "pontum", "pontum novel"}
    assert keys(method="tfidf") == expected
    assert keys("Ta kalel bolum.", method="tfidf") == {"bolum"}
    assert "however" in keys("Ta however ne ta bolum.", method="tfidf")


def test_noun_groups_have_their_adjectives_last():
    found = keys(method="exemplar", clustering="none")
    assert found == {"vodum kalel", "milum", "pontum"}  # its own table makes "rotum" a frequent word


def test_scores_come_from_its_own_tables():
    scores = {found.key: found.score for found in Extractor("tfidf").extract(TEXT)}
    assert (scores["vodum"], scores["rotum"]) == pytest.approx((2 * math.log(2), math.log(10)))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_runs_and_explains_itself(method, capsys, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    shown = json.loads(kpe(capsys, "show", tmp_path / "a.txt", "--method", method, "--explain", "--json").out)
    assert any("vodum" in found["key"] and found["explanation"]["reasons"] for found in shown["keyphrases"])


def test_a_vocabulary_is_read_in_it(tmp_path):
    (tmp_path / "terms.csv").write_text("id,label_xx\n1,Rotumi\n2,Bolum & milum")
    found = Extractor("tfidf", vocabulary=tmp_path / "terms.csv").extract("Ta rotum turnat ta bolum ne milum.")
    assert {each.term_id for each in found} == {"1", "2"}


def test_english_is_foreign_to_it():
    rows = Extractor("tfidf").extract_batch(pa.table({"id": ["a", "b"], "text": [TEXT, "The wheel of the mill."]}))
    assert rows["warnings"].to_pylist() == [[], ["the text does not seem to be Zumbi"]]


def test_english_is_never_loaded(package):
    program = f"""
import sys
from kpe_spark import Extractor, cli, languages
languages.MODULES["xx"], languages._DEFAULT = "zumbi", "xx"
print(len(Extractor("tfidf").extract({TEXT!r})), [name for name in sys.modules if "english" in name])
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=package.parent, text=True) == "7 []\n"


@pytest.mark.usefixtures("commands_share_spark")
def test_it_travels_to_sparks_workers(spark, package, capsys, tmp_path):
    spark.sparkContext.addPyFile(shutil.make_archive(package, "zip", package.parent, package.name))
    documents = write_jsonl(tmp_path / "a.jsonl", [{"id": "a", "text": TEXT, "keyphrases": ["vodumi kalel"]}])
    kpe(capsys, "build-idf", documents, "-o", tmp_path / "idf", "--min-count=1")
    assert "rotum zo milum" in pq.read_table(tmp_path / "idf")["ngram"].to_pylist()
    assert json.loads((tmp_path / "idf" / "_manifest.json").read_text())["fingerprints"]["tokeniser"] == "zumbi-1"
    kpe(capsys, "extract", documents, "-o", tmp_path / "out", "--method=tfidf")
    assert {found["key"] for found in read_rows(tmp_path / "out")[0]["keyphrases"]} == keys(method="tfidf")
    result = json.loads(kpe(capsys, "evaluate", tmp_path / "out", "--gold", documents, "--json").out)
    assert result["scores"]["all"]["pooled"]["all"]["recall"] == 100
