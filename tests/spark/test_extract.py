import gzip
import json
from dataclasses import dataclass, replace

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kpe_spark import Extractor, InputError
from kpe_spark.formats.inputs import Inputs
from kpe_spark.formats.records import DOCUMENT_SCHEMA
from kpe_spark.methods.tfidf import Tfidf
from kpe_spark.results import RESULT_SCHEMA
from kpe_spark.spark import parts
from kpe_spark.spark.extract import outcomes, run_extract
from kpe_spark.spark.shipping import MAPPED_BYTES
from kpe_spark.store.locations import Location
from kpe_spark.store.output import Output
from scripts.shared_data import as_table
from tests.support import ABSTRACTS, PAPER, pipeline_of, read_jsonl, read_rejects, read_rows, write_jsonl, write_table


def extract(spark, source, target, overwrite=False, tables=(), method="ranker", **options):
    output = Output.checked(target, overwrite, [source])
    return run_extract(spark, Inputs.find([source]), output, pipeline_of(method, 10, tables=tables), **options)


def in_process(documents, **settings):
    return sorted(Extractor(**settings).extract_batch(as_table(documents)).to_pylist(), key=lambda row: row["id"])


@pytest.fixture
def corpus(tmp_path):
    folder = tmp_path / "in [1] é+%20"
    (folder / "papers").mkdir(parents=True)
    (folder / "papers" / "paper.txt").write_text(PAPER)
    pq.write_table(as_table(ABSTRACTS[:4]), folder / "first.parquet")
    (folder / "rest.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, ABSTRACTS[4:])).encode()))
    return folder


DOCUMENTS = [*ABSTRACTS, {"id": "papers/paper.txt", "text": PAPER}]


@pytest.mark.parametrize("partitions", [None, 1, 5])
@pytest.mark.each_spark
def test_equals_the_in_process_result_at_any_partition_count(spark, corpus, tmp_path, partitions):
    out = tmp_path / "out [1] é+%20"
    manifest = extract(spark, corpus, out, partitions=partitions)
    assert read_rows(out) == in_process(DOCUMENTS)
    assert manifest["counts"] == {"read": 11, "written": 11, "rejected": 0, "warned": 0}
    assert json.loads((out / "_manifest.json").read_text()) == manifest
    assert set(manifest["fingerprints"]) == {"tokeniser", "tagger", "model", "tables"}


@pytest.mark.each_spark
def test_the_output_opens_in_spark_and_pandas(spark, corpus, tmp_path):
    extract(spark, corpus, tmp_path / "out")
    assert spark.read.parquet(str(tmp_path / "out")).count() == len(pd.read_parquet(tmp_path / "out")) == 11
    assert spark.read.parquet(str(tmp_path / "out" / "_rejects" / "*.parquet")).columns == ["source", "id", "reason"]


@pytest.mark.each_spark
def test_json_lines_output(spark, corpus, tmp_path):
    extract(spark, corpus, tmp_path / "out", file_format="jsonl")
    rows = [row for file in (tmp_path / "out").glob("*.jsonl") for row in read_jsonl(file)]
    assert sorted(rows, key=lambda row: row["id"]) == in_process(DOCUMENTS)


@pytest.mark.each_spark
def test_a_mapped_table_gives_the_in_process_result(spark, corpus, tmp_path):
    df = {f"w{number}": 2 for number in range(MAPPED_BYTES // 8)} | {"heat pump": 900, "peat bog": 3}
    table = write_table(tmp_path / "idf", df, documents=1000)
    extract(spark, corpus, tmp_path / "out", tables=[table], method="tfidf")
    assert read_rows(tmp_path / "out") == in_process(DOCUMENTS, method="tfidf", tables=table)
    assert read_rows(tmp_path / "out") != in_process(DOCUMENTS, method="tfidf")


def test_bad_documents_are_counted_rejects(spark, corpus, tmp_path):
    (corpus / "broken.jsonl").write_text('{"id": "cut", "te\n{"id": "blank", "text": ""}\n')
    (corpus / "broken.parquet").write_text("PAR1")
    texts = pa.array([b"caf\xe9", None, b"x", "L'énergie de la mer et des vents".encode()]).view(pa.string())
    pq.write_table(pa.table({"ID": [1, 2, None, 4], "Text": texts}), corpus / "rows.parquet")

    counts = extract(spark, corpus, tmp_path / "out")["counts"]
    assert counts == {"read": 18, "written": 14, "rejected": 4, "warned": 1}
    rejects = sorted(
        (row["source"].removeprefix(f"{corpus}/"), row["id"], row["reason"].split(":")[0])
        for row in read_rejects(tmp_path / "out")
    )
    assert rejects == [
        ("broken.jsonl, line 1", None, "not valid JSON Lines"),
        ("broken.parquet", None, "the file cannot be read"),
        ("rows.parquet, row 1", "1", "not valid UTF-8"),
        ("rows.parquet, row 2", "2", "the text is null"),
    ]


@pytest.mark.each_spark
def test_ids_too_many_for_the_driver_are_checked_by_spark(spark, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "IDS_ON_THE_DRIVER", 0)
    (corpus / "broken.jsonl").write_text("{\n")
    counts = extract(spark, corpus, tmp_path / "out")["counts"]
    assert (counts["read"], counts["written"], len(read_rejects(tmp_path / "out"))) == (12, 11, 1)
    assert read_rows(tmp_path / "out") == in_process(DOCUMENTS)


def test_only_the_parts_reported_are_published_and_their_rows_are_counted_again(tmp_path):
    rows = [{"source": "file", "id": row["id"], "text": row["text"]} for row in ABSTRACTS]
    found = list(outcomes(pipeline_of("tfidf", 10), pa.RecordBatch.from_pylist(rows, DOCUMENT_SCHEMA)))
    scratch, out = Location.of(tmp_path / "source=arxiv"), Location.of(tmp_path / "out")
    scratch.make_folder()
    _, second, empty = (parts.write_part(batches, RESULT_SCHEMA, scratch) for batches in (found, found, []))
    counts, void = parts.settle_rejects(None, [second, empty], out, 1.0)
    assert (counts["written"], void, parts.move_results([second, empty], out)) == (10, None, (10, 0))
    assert len(read_rows(tmp_path / "out")) == 10
    assert parts.move_results([parts.write_part(found, RESULT_SCHEMA, scratch)._replace(written=11)], out) == (10, 0)


@pytest.mark.each_spark
def test_repeated_ids_are_rejects_and_the_first_stands(spark, tmp_path):
    records = [{"id": "a" if number in (1, 9, 10) else number, "text": f"Pump {number}"} for number in range(12)]
    source = write_jsonl(tmp_path / "in.jsonl", records)
    counts = extract(spark, source, tmp_path / "out", partitions=3, keep_text=True)["counts"]
    assert (counts["read"], counts["written"], counts["rejected"]) == (12, 10, 2)
    assert read_rows(tmp_path / "out")[-1]["text"] == "Pump 1"
    assert {row["reason"] for row in read_rejects(tmp_path / "out")} == {f"the id repeats that of {source}, line 2"}

    inputs = replace(Inputs.find([source]), max_reject_rate=0.1)
    with pytest.raises(InputError, match=r"2 of 12 documents were rejected.*--max-reject-rate 0\.1"):
        run_extract(spark, inputs, Output.checked(tmp_path / "strict", False, []), pipeline_of("tfidf", 10))
    assert not (tmp_path / "strict").exists()


def test_derived_ids_are_the_same_from_parquet_and_csv(spark, tmp_path):
    table = pd.DataFrame({"Title": ["Café", None], "Abstract": ["Heat pumps", "Peat bogs"]})
    table.to_parquet(tmp_path / "a.parquet")
    table.to_csv(tmp_path / "a.csv")
    for name in ("a.parquet", "a.csv"):
        extract(spark, tmp_path / name, tmp_path / f"{name}-out")
    assert len(read_rows(tmp_path / "a.csv-out")) == 2
    assert read_rows(tmp_path / "a.csv-out") == read_rows(tmp_path / "a.parquet-out")


def test_a_failed_job_leaves_the_earlier_output(spark, corpus, tmp_path):
    extract(spark, corpus, tmp_path / "out")
    useless = write_jsonl(tmp_path / "useless.jsonl", [{"id": "a", "notes": "x"}])
    with pytest.raises(InputError, match=r"No document could be used.*--text-column"):
        extract(spark, useless, tmp_path / "out", overwrite=True)
    assert read_rows(tmp_path / "out") == in_process(DOCUMENTS)
    assert {path.name for path in tmp_path.iterdir()} == {corpus.name, "out", "useless.jsonl"}


@dataclass(frozen=True)
class FailsOn(Tfidf):
    word: str = ""

    def score(self, context):
        if self.word in context.batch.words.folded.to_list():
            raise ZeroDivisionError("a fault")
        return super().score(context)


def outcomes_failing_on(word):
    pipeline = replace(pipeline_of("tfidf", 10), method=FailsOn(word=word))
    rows = [{"source": "file", "id": row["id"], "text": row["text"]} for row in ABSTRACTS]
    return [
        row
        for batch in outcomes(pipeline, pa.RecordBatch.from_pylist(rows, DOCUMENT_SCHEMA))
        for row in batch.to_pylist()
    ]


def test_a_document_that_breaks_the_extraction_is_a_reject_alone():
    rows = outcomes_failing_on("sphagnum")
    assert [row["id"] for row in rows] == [row["id"] for row in ABSTRACTS]
    assert [(row["id"], row["reason"]) for row in rows if not row["keyphrases"]] == [
        ("peat", "extraction failed: ZeroDivisionError: a fault")
    ]


def test_a_fault_of_the_worker_fails_the_task():
    with pytest.raises(ZeroDivisionError):
        outcomes_failing_on(".")
