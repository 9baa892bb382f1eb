"""Runs of `kpe index`, each compared with what a rebuild from nothing would give."""

import gzip
import json
import shutil
from collections import Counter
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

from kpe_spark import Extractor, KpeError, SettingsError
from kpe_spark.candidates.ngrams import count_ngrams
from kpe_spark.collection.index.rows import ROW_SCHEMA, current_rows, deleted_ids
from kpe_spark.collection.index.settings import Request
from kpe_spark.collection.index.summary import attempt_on
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.inputs import Inputs
from kpe_spark.methods.tfidf import Tfidf
from kpe_spark.spark import read_index
from kpe_spark.spark.index import counts as counting
from kpe_spark.spark.index import update
from kpe_spark.spark.index.export import run_export
from kpe_spark.spark.statistics import run_build_table
from kpe_spark.store.index import COUNTS, Overtaken, Store
from kpe_spark.store.locations import Location
from kpe_spark.store.output import Output
from kpe_spark.tables.ngram_table import Counting, load_table
from kpe_spark.text.analysis import analyse
from scripts.shared_data import ENGLISH, as_table
from tests.support import ABSTRACTS, STORED, pipeline_of, read_jsonl, read_rejects, read_rows, write_jsonl

FIRST, LATER = ABSTRACTS[:7], ABSTRACTS[7:]
EDITED = FIRST[0] | {"text": "Ground-source heat pumps raise the cost of peat bogs."}


class Nightly:
    def __init__(self, spark, folder):
        self.spark, self.folder, self.source = spark, folder / "index [1] é", folder / "in"
        self.store = Store(Location.of(self.folder))
        self.source.mkdir()

    def run(self, documents=None, pipeline=None, kept=(), keep_runs=3, max_words=5, inputs=True, **flags):
        if documents is not None:
            write_jsonl(self.source / "a.jsonl", documents)
        with attempt_on(self.store) as attempt:
            found = Inputs.find([self.source], Columns(kept=kept)) if inputs else None
            request = Request(found, pipeline or pipeline_of(None, 10), 2, max_words, **flags)
            update.run_index(self.spark, self.store, self.store.current(), request, attempt, keep_runs)
        self.summary = json.loads((self.folder / "_summary.json").read_text())
        return {name: count for name, count in self.summary["counts"].items() if count}

    def rows(self):
        batches = current_rows(self.store.current(), ROW_SCHEMA.names)
        rows = [row for batch in batches for row in batch.to_pylist()]
        assert len({row["id"] for row in rows}) == len(rows)
        return {row["id"]: row for row in rows}

    def assert_holds(self, documents, max_words=5):
        """Their texts, and exactly their counts, unpruned and pruned."""
        assert {id: row["text"] for id, row in self.rows().items()} == {row["id"]: row["text"] for row in documents}
        batch = analyse([row["title"] for row in documents], [row["text"] for row in documents], ENGLISH)
        rebuilt, current = count_ngrams(batch, max_words).to_pylist(), self.store.current()
        layers = [row for folder in current.folders(COUNTS) for row in pq.read_table(folder.path).to_pylist()]
        for column in ("df", "tf"):
            merged = Counter()
            for row in layers:
                merged[row["ngram"]] += row[column]
            assert {key: count for key, count in merged.items() if count} == {r["ngram"]: r[column] for r in rebuilt}
        table = pq.read_table(current.table.path, columns=["ngram", "df", "tf"]).sort_by("ngram").to_pylist()
        assert table == sorted((row for row in rebuilt if row["df"] >= 2), key=lambda row: row["ngram"])

    def assert_scored_now(self, documents, **settings):
        extracted, rows = Extractor(tables=self.folder, **settings).extract_batch(as_table(documents)), self.rows()
        assert all(rows[row["id"]]["keyphrases"] == row["keyphrases"] for row in extracted.to_pylist())


@pytest.fixture(scope="module")
def first_run(spark, tmp_path_factory):
    nightly = Nightly(spark, tmp_path_factory.mktemp("first"))
    assert nightly.run(FIRST) == {"read": 7, "new": 7, "tokenised": 7, "documents": 7}
    return nightly


@pytest.fixture
def nightly(spark, tmp_path, first_run):
    """An index of FIRST, in another folder than it was made in."""
    nightly = Nightly(spark, tmp_path)
    shutil.copytree(first_run.folder, nightly.folder)
    return nightly


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.each_spark
def test_a_week_of_runs(spark, nightly, tmp_path, monkeypatch):
    nightly.assert_holds(FIRST)
    nightly.assert_scored_now(FIRST)
    before, first_files, first_frame = (
        nightly.rows(),
        files_of(nightly.folder / "runs"),
        read_index(spark, nightly.folder),
    )

    tokenised = []

    def spy(function):
        return lambda frame, *rest: tokenised.append(sorted(r.id for r in frame.collect())) or function(frame, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(counting, "batch_counts", spy(counting.batch_counts))
        patch.setattr(update, "extract_keyphrases", spy(update.extract_keyphrases))
        now = [EDITED, *FIRST[2:], LATER[0]]
        counts = nightly.run(now, prune=True)
    fresh = sorted([EDITED["id"], LATER[0]["id"]])
    assert tokenised == [fresh, sorted(row["id"] for row in FIRST[:2]), fresh]
    kinds = {"read": 7, "new": 1, "changed": 1, "unchanged": 5, "removed": 1}
    assert counts == kinds | {"tokenised": 4, "documents": 7, "outdated": 5}
    nightly.assert_holds(now)
    nightly.assert_scored_now([EDITED, LATER[0]])
    rows = nightly.rows()
    assert all(rows[row["id"]] == before[row["id"]] for row in FIRST[2:])
    assert rows[EDITED["id"]]["run"] == 2 and rows[EDITED["id"]]["statistics"] != before[EDITED["id"]]["statistics"]
    assert first_files.items() <= files_of(nightly.folder / "runs").items()
    assert sorted(row.id for row in first_frame.collect()) == sorted(before)

    # Only what is new, with one that was removed before.
    assert nightly.run([FIRST[1], *LATER[1:]])["missing"] == 7
    now += [FIRST[1], *LATER[1:]]
    nightly.assert_holds(now)
    frame = read_index(spark, nightly.folder)
    in_spark = {row.id: row.asDict(recursive=True) for row in frame.collect()}
    assert in_spark == {id: {name: row[name] for name in frame.columns} for id, row in nightly.rows().items()}

    assert nightly.run(inputs=False, rescore=True, keep_runs=1) == {"rescored": 7, "tokenised": 7, "documents": 10}
    nightly.assert_holds(now)
    nightly.assert_scored_now(now)
    assert len(list((nightly.folder / "runs").iterdir())) == len(list((nightly.folder / "manifests").iterdir())) == 1
    nightly.run(inputs=False, rescore=True, compact=True)
    assert (nightly.summary["status"], nightly.summary["run"]) == ("unchanged", 4)

    source = write_jsonl(tmp_path / "all.jsonl", now)
    run_build_table(
        spark, Inputs.find([source]), Output.checked(tmp_path / "idf", False, [source]), Counting(ENGLISH, 2, 5)
    )
    assert (
        load_table(Location.of(tmp_path / "idf")).fingerprint == load_table(nightly.store.current().table).fingerprint
    )


@pytest.mark.each_spark
def test_no_change_publishes_nothing_but_lists_the_rejects(nightly):
    before = files_of(nightly.folder / "runs") | files_of(nightly.folder / "manifests")
    (nightly.source / "moved.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, FIRST[::-1])).encode()))
    (nightly.source / "z.jsonl").write_text(json.dumps(FIRST[0] | {"text": "A repeat."}) + "\n{broken\n")
    assert nightly.run(prune=True) == {"read": 9, "rejected": 2, "unchanged": 7, "documents": 7}
    assert nightly.summary["status"] == "unchanged"
    assert before == files_of(nightly.folder / "runs") | files_of(nightly.folder / "manifests")
    assert len(pq.read_table(nightly.summary["rejects"])) == 2


def test_an_empty_input_is_no_change_but_never_prunes(nightly):
    with pytest.warns(UserWarning, match="holds no documents"):
        assert nightly.run([]) == {"documents": 7}
    with pytest.raises(KpeError, match="holds no documents"):
        nightly.run([], prune=True)


def test_prune_keeps_what_may_only_be_unreadable(nightly):
    lines = [json.dumps(row) for row in FIRST]
    (nightly.source / "a.jsonl").write_text("\n".join([lines[0][:-9], *lines[1:]]))
    with pytest.warns(UserWarning, match=r"--prune removed nothing.*a\.jsonl, line 1"):
        assert nightly.run(prune=True)["missing"] == 1

    # A record that was broken while nothing was missing hides no document. One with an id hides only its own.
    nightly.run([*FIRST, LATER[0]])
    (nightly.source / "b.jsonl").write_text("{always broken\n")
    (nightly.source / "about.json").write_text('{"exported": "today"}')
    nightly.run()
    counts = nightly.run([FIRST[0] | {"text": 5}, *FIRST[1:]], prune=True)
    assert (counts["unreadable"], counts["removed"]) == (1, 1)
    nightly.assert_holds(FIRST)

    (nightly.source / "b.jsonl").unlink()
    (nightly.source / "a.jsonl").unlink()
    whole = gzip.compress("\n".join(lines[:3]).encode() + b"\n") + gzip.compress("\n".join(lines[3:]).encode())
    write_jsonl(nightly.source / "c.jsonl", FIRST[:1])
    (nightly.source / "d.jsonl.gz").write_bytes(whole[:-200])
    with pytest.warns(UserWarning, match=r"--prune removed nothing.*d\.jsonl\.gz"):
        assert nightly.run(prune=True)["documents"] == 7


def test_prune_waits_for_a_source_that_has_become_empty(nightly, tmp_path):
    source = nightly.source
    for folder in ("always empty", "emptied", "kept"):
        (source / folder).mkdir()
    (source / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere").mkdir()
    names = ["emptied/a.jsonl", "cut.jsonl", "linked/a.jsonl", "bare.json", "kept/a.jsonl", "kept/b.jsonl", "a.jsonl"]
    for name, row in zip(names, FIRST, strict=True):
        write_jsonl(source / name, [row])
    (source / "export.txt").write_text("TY  - JOUR\nTI  - Peat bogs\nAB  - Bogs store carbon.\nER  - \n")
    nightly.run()

    (source / names[0]).unlink()
    (source / names[1]).write_text("")
    shutil.rmtree(tmp_path / "elsewhere")
    (source / names[3]).write_text("[]")
    (source / names[4]).unlink()
    (source / "export.txt").write_bytes(bytes(50))
    with pytest.warns(UserWarning, match="--prune removed nothing"):
        assert nightly.run(prune=True)["documents"] == 8
    named = ", ".join(str(source / name) for name in ("bare.json", "cut.jsonl", "emptied", "export.txt", "linked"))
    assert f": {named}. " in nightly.summary["warnings"][0]

    with pytest.raises(KpeError, match=r"remove 6 of 8 documents.*--max-prune-rate 0\.7"):
        nightly.run(prune=True, max_prune_rate=0.7)
    assert nightly.store.current().number == 2
    assert nightly.run(prune=True, max_prune_rate=0.75)["removed"] == 6


def test_compaction_changes_no_row_and_remembers_deletions(nightly, monkeypatch):
    nightly.run([EDITED, *FIRST[1:6]], prune=True)
    before = nightly.rows()
    nightly.run(inputs=False, compact=True, pipeline=pipeline_of("tfidf", 3))
    assert nightly.rows() == before and nightly.summary["layers"] == 1
    assert (deleted_ids(nightly.store.current(), 1), deleted_ids(nightly.store.current(), 2)) == ([FIRST[6]["id"]], [])

    monkeypatch.setattr(update, "MOST_LAYERS", 1)
    assert "rescored" not in nightly.run([EDITED, *FIRST[2:]], prune=True) and nightly.summary["layers"] == 1
    nightly.assert_holds([EDITED, *FIRST[2:]])
    assert deleted_ids(nightly.store.current(), 1) == [FIRST[1]["id"]]


def test_rescore_takes_new_settings(nightly):
    changed = {"pipeline": pipeline_of("tfidf", 3), "max_words": 2}
    with pytest.raises(SettingsError, match="--top-k was 10 and is now 3"):
        nightly.run(FIRST, **changed)
    assert json.loads((nightly.folder / "_summary.json").read_text())["status"] == "failed"
    with pytest.raises(SettingsError, match="1 documents of the index cannot be read again"):
        nightly.run(FIRST[1:], kept=("title",), rescore=True)
    assert nightly.run(FIRST[1:] + LATER, rescore=True, **changed)["rescored"] == 7
    assert "--max-words was 5 and is now 2" in nightly.summary["changed_settings"]
    nightly.assert_holds(ABSTRACTS, max_words=2)
    nightly.assert_scored_now(ABSTRACTS, method="tfidf", top_k=3)


def test_counts_of_an_older_tokeniser_are_counted_again(nightly):
    [file] = (nightly.folder / "manifests").iterdir()
    manifest = json.loads(file.read_text())
    manifest["fingerprints"]["tokeniser"], manifest["layers"][0]["bytes"]["counts"] = "english-0", 0
    file.write_text(json.dumps(manifest))
    shutil.rmtree(nightly.folder / "runs" / file.stem / "counts")
    assert nightly.run(FIRST)["tokenised"] == 7
    nightly.assert_holds(FIRST)


def test_a_document_that_fails_stays_with_a_warning_until_it_is_rescored(spark, tmp_path):
    @dataclass(frozen=True)
    class FailsOnPeat(Tfidf):
        def score(self, context):
            if "peat" in context.batch.fields.joined():
                raise ValueError("no peat")
            return super().score(context)

    nightly, sound = Nightly(spark, tmp_path), pipeline_of("tfidf", 10)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "kpe_spark.spark.extract.ship",
            lambda _, pipeline: SimpleNamespace(get=lambda: replace(pipeline, method=FailsOnPeat())),
        )
        counts = nightly.run([EDITED, FIRST[1]], sound)
    failed = nightly.rows()[EDITED["id"]]
    assert (counts["warned"], counts["outdated"], failed["keyphrases"]) == (1, 1, []) and "no peat" in failed[
        "warnings"
    ][0]
    assert nightly.run(None, sound, rescore=True)["rescored"] == 1
    nightly.assert_scored_now([EDITED, FIRST[1]], method="tfidf")


def test_a_failed_or_overtaken_run_leaves_no_trace(nightly, monkeypatch):
    before, write_table = files_of(nightly.folder / "runs"), update.write_table

    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(update, "write_table", full_disk)
    with pytest.raises(KpeError, match="No space left"):
        nightly.run(ABSTRACTS)
    assert files_of(nightly.folder / "runs") == before

    def rival_finishes_first(*arguments):
        monkeypatch.setattr(update, "write_table", write_table)
        nightly.run([EDITED])
        write_table(*arguments)

    monkeypatch.setattr(update, "write_table", rival_finishes_first)
    with pytest.raises(Overtaken):
        nightly.run(ABSTRACTS)
    nightly.assert_holds([EDITED, *FIRST[1:]])
    assert len(list((nightly.folder / "runs").iterdir())) == 2


@pytest.mark.each_spark
def test_own_columns_keep_one_type_across_runs_and_are_exported(spark, tmp_path):
    nightly, kept = Nightly(spark, tmp_path), ("year", "the.url", "size")
    first = [FIRST[0] | {"year": 2020, "the.url": "a", "size": 1}, FIRST[1] | {"year": 2021}]
    nightly.run(first, kept=kept)
    assert nightly.run([first[0], first[1] | {"size": 2.5}], kept=kept)["changed"] == 1

    snapshot = nightly.store.current()
    manifest = run_export(spark, snapshot, Output.checked(tmp_path / "out", False, []))
    assert manifest["counts"] == {"read": 2, "written": 2, "rejected": 0, "warned": 0} and not read_rejects(
        tmp_path / "out"
    )
    rows = read_rows(tmp_path / "out")
    assert list(rows[0]) == ["id", "keyphrases", "warnings", "run", "model", "statistics", *kept]
    assert [[row[name] for name in kept] for row in rows] == [[2020, "a", 1.0], [2021, None, 2.5]]
    assert {row["id"]: row["keyphrases"] for row in rows} == {id: r["keyphrases"] for id, r in nightly.rows().items()}

    run_export(spark, snapshot, Output.checked(tmp_path / "out", True, []), "jsonl", keep_text=True)
    lines = [row for file in (tmp_path / "out").glob("*.jsonl") for row in read_jsonl(file)]
    assert {row["id"]: row["text"] for row in lines} == {row["id"]: row["text"] for row in first}


def test_an_index_in_format_1_goes_on(spark, tmp_path):
    nightly = Nightly(spark, tmp_path)
    shutil.copytree(STORED / "v1" / "index", nightly.folder)
    counts = nightly.run(ABSTRACTS)
    assert (counts["new"], counts["unchanged"]) == (1, 9)
    nightly.assert_holds(ABSTRACTS)
