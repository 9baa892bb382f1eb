import json
import os
import struct
import zlib
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kpe_spark import InputError
from kpe_spark.formats import lake_tables, lines
from kpe_spark.formats.columns import Columns
from kpe_spark.formats.listing import list_files
from kpe_spark.formats.readers import read_documents
from tests.support import kpe, read, read_rows, write_jsonl

ROWS = pa.table({"id": ["a", "b", "c"], "text": ["Bogs", "Reefs", "Dams"], "field": ["x y/z", "x y/z", None]})


def test_a_delta_table_gives_its_latest_rows(tmp_path):
    deltalake = pytest.importorskip("deltalake")
    table = tmp_path / "my table"
    deltalake.write_deltalake(table, ROWS, partition_by="field")
    deltalake.DeltaTable(table).delete("id = 'b'")
    deltalake.DeltaTable(table).update(new_values={"text": "Weirs"}, predicate="id = 'c'")
    deltalake.DeltaTable(table).create_checkpoint()
    for given in (table, tmp_path, tmp_path / "**" / "*.parquet"):
        found = sorted((row.id, row.text, *row.kept) for row in read(given, kept=("field",)))
        assert found == [("a", "Bogs", "x y/z"), ("c", "Weirs", None)]
    [partition] = table.glob("field=x*")
    assert [row.id for row in read(partition)] == ["a"]


def test_deletion_vectors_and_renamed_columns(tmp_path):
    pytest.importorskip("deltalake")
    pq.write_table(ROWS.rename_columns(["c1", "c2", "text"]), tmp_path / "a.parquet")  # the last has been dropped
    # The protocol's bitmap of one row, the second.
    bitmap = struct.pack("<IQI", 1681511377, 1, 0) + struct.pack("<IIHHIH", 12346, 1, 0, 0, 16, 1)
    (tmp_path / "v.bin").write_bytes(
        b"\1" + struct.pack(">I", len(bitmap)) + bitmap + struct.pack(">I", zlib.crc32(bitmap))
    )
    vector = {"storageType": "p", "pathOrInlineDv": (tmp_path / "v.bin").as_uri(), "offset": 1, "cardinality": 1}
    fields = [
        {"name": name, "type": "string", "nullable": True}
        | {"metadata": {"delta.columnMapping.id": at, "delta.columnMapping.physicalName": f"c{at}"}}
        for at, name in enumerate(("id", "text"), 1)
    ]
    features = ["deletionVectors", "columnMapping"]
    described = {"id": "t", "format": {"provider": "parquet", "options": {}}, "partitionColumns": []}
    described["schemaString"] = json.dumps({"type": "struct", "fields": fields})
    added = {"path": "a.parquet", "partitionValues": {}, "size": (tmp_path / "a.parquet").stat().st_size}
    added |= {"modificationTime": 1, "dataChange": True, "stats": '{"numRecords": 3}'}
    (tmp_path / "_delta_log").mkdir()
    log = [
        {
            "protocol": {
                "minReaderVersion": 3,
                "minWriterVersion": 7,
                "readerFeatures": features,
                "writerFeatures": features,
            }
        },
        {"metaData": described | {"configuration": {"delta.columnMapping.mode": "name"}}},
        {"add": added | {"deletionVector": vector | {"sizeInBytes": len(bitmap)}}},
    ]
    write_jsonl(tmp_path / "_delta_log" / f"{0:020}.json", log)
    assert [(row.id, row.text) for row in read(tmp_path)] == [("a", "Bogs"), ("c", "Dams")]


@pytest.mark.parametrize(
    "marks, message",
    [
        (["metadata/v1.metadata.json", "metadata/snap-1.avro"], "an Iceberg table.*stage"),
        ([".hoodie/hoodie.properties"], "a Hudi table.*stage"),
        (["_delta_log/0.json"], r"kpe-spark\[delta\]"),
    ],
)
def test_a_table_that_cannot_be_read_rightly_is_refused(tmp_path, monkeypatch, marks, message):
    monkeypatch.setattr(lake_tables, "find_spec", lambda _: None)
    partition = "data/year=2020" if "Iceberg" in message else "year=2020"
    for name in [*marks, f"{partition}/a.parquet"]:
        (tmp_path / "t" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "t" / name).touch()
    for given in ("", "t", f"t/{partition}", f"t/{partition.split('/')[0]}", "t/**/*.parquet"):
        with pytest.raises(InputError, match=message):
            read(tmp_path / given)
    (tmp_path / "a.txt").write_text("Bogs")
    assert len(read(tmp_path / "*.txt")) == 1


@pytest.mark.usefixtures("commands_share_spark")
def test_partitions_and_csv_as_spark_writes_them(spark, tmp_path, capsys):
    texts = ['He said "bogs", twice', 'C:\\bogs\\ and "reefs"\\', "Two\nlines", "plain \\ text", '"']
    rows = [(str(at), text, 2020 + at % 2 if at else None) for at, text in enumerate(texts)]
    frame = spark.createDataFrame(rows, "id string, text string, year int").coalesce(1)
    frame.write.partitionBy("year").csv(str(tmp_path / "in"), header=True)
    kpe(capsys, "extract", tmp_path / "in", "-o", tmp_path / "out", "--keep-columns=year", "--keep-text")
    assert [(row["id"], row["text"], row["year"]) for row in read_rows(tmp_path / "out")] == rows


def test_int96_timestamps_keep_far_years(tmp_path):
    dates = [datetime(1500, 1, 1), datetime(2020, 1, 1), datetime(9999, 12, 31)]
    table = ROWS.append_column("date", pa.array(dates, pa.timestamp("us")))
    pq.write_table(table, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert [row.kept[0] for row in read(tmp_path, kept=("date",))] == dates


@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl"])
@pytest.mark.parametrize("rows_now", [50, 400])
def test_a_file_that_is_replaced_after_it_was_cut_is_rejected_by_name(tmp_path, monkeypatch, name, rows_now):
    def write(count):
        rows = [{"id": f"{count}-{at}", "text": "Bogs"} for at in range(count)]
        if name == "a.jsonl":
            return write_jsonl(tmp_path / name, rows)
        pq.write_table(pa.Table.from_pylist(rows), tmp_path / name, row_group_size=50)

    monkeypatch.setattr(lines, "SPLIT_BYTES", 2000)
    write(200)
    [file] = list_files([tmp_path])
    first, *others = file.format.pieces(file, 2000)
    assert others and not any(row.reason for row in read_documents(first, Columns()))
    write(rows_now)
    for piece in others:
        [row] = read_documents(piece, Columns())
        assert row.source == str(tmp_path / name) and "changed while the job ran" in row.reason


def test_lines_may_be_appended_while_a_job_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "SPLIT_BYTES", 100)
    write_jsonl(tmp_path / "a.jsonl", [{"id": at, "text": "Bogs"} for at in range(20)])
    [file] = list_files([tmp_path])
    pieces = file.format.pieces(file, 100)
    with (tmp_path / "a.jsonl").open("a") as log:
        log.write('{"id": 20, "text": "Reefs"}\n')
    ids = [row.id for piece in pieces for row in read_documents(piece, Columns())]
    assert ids[:20] == list(map(str, range(20)))


@pytest.mark.parametrize("links", [{"a/up": ".."}, {"a/self": "."}, {"a/b": "../b", "b/a": "../a"}, {"out": ".."}])
def test_a_loop_of_links_gives_each_document_once(tmp_path, links):
    for name in ("in/a/1.txt", "in/b/2.txt", "beside/3.txt"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("Bogs")
    for name, target in (links | {"more": "../beside"}).items():
        (tmp_path / "in" / name).symlink_to(target)
    assert [row.id for row in read(tmp_path / "in")] == ["a/1.txt", "b/2.txt", "more/3.txt"]


def test_what_cannot_be_reached_is_a_reject(tmp_path):
    (tmp_path / "a.txt").write_text("Bogs")
    for name, target in {"b.jsonl": "gone", "c.txt": "c.txt", "d": "gone"}.items():
        (tmp_path / name).symlink_to(target)
    os.mkfifo(tmp_path / "e")
    _, *dead, pipe = read(tmp_path)
    assert [(row.id, "is dead" in row.reason) for row in dead] == [(None, True), ("c.txt", True), (None, True)]
    assert "a pipe" in pipe.reason
