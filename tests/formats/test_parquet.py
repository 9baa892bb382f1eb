import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.listing import list_files
from kpe_spark.formats.parquet import row_group_ranges
from kpe_spark.formats.readers import read_documents
from tests.support import read


@pytest.fixture
def path(tmp_path):
    table = pa.table({"id": range(100), "text": [f"Document {number} " * 20 for number in range(100)]})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=10)
    return tmp_path / "a.parquet"


@pytest.mark.parametrize(("share", "count"), [(1, 1), (0.35, 4), (0.01, 10)])
def test_the_pieces_hold_the_whole_file_with_the_same_row_numbers(path, share, count):
    [file] = list_files([path])
    pieces = row_group_ranges(file, int(share * file.text_bytes))
    assert len(pieces) == count
    assert [document for piece in pieces for document in read_documents(piece, Columns())] == read(path)


def test_each_row_of_a_damaged_row_group_is_a_reject_and_the_other_groups_are_read(path):
    column = pq.read_metadata(path).row_group(3).column(1)
    with path.open("r+b") as file:
        file.seek(column.dictionary_page_offset)
        file.write(b"\xff" * column.total_compressed_size)
    documents = read(path)
    assert [document.id for document in documents] == [None if n // 10 == 3 else str(n) for n in range(100)]
    assert documents[30].source.endswith("row 31")
    assert documents[30].reason.startswith("the row cannot be read: ")


def test_a_cell_that_cannot_be_read_rejects_its_row_alone_and_by_id(tmp_path):
    texts, days = pa.array([b"caf\xe9", b"Bogs", b"Kilns"]).view(pa.string()), pa.array([0, 2**30, 0], pa.date32())
    pq.write_table(pa.table({"id": [1, 2, 3], "text": texts, "day": days}), tmp_path / "a.parquet")
    found = [(document.id, str(document.reason).split(":")[0]) for document in read(tmp_path, kept=("day",))]
    assert found == [("1", "not valid UTF-8"), ("2", "the column 'day' cannot be read"), ("3", "None")]


def test_a_page_that_fails_its_checksum_is_rejected(tmp_path):
    path = tmp_path / "a.parquet"
    options = {"compression": "none", "write_page_checksum": True, "write_statistics": False}
    pq.write_table(pa.table({"id": ["a"], "text": ["Heat pumps"]}), path, **options)
    path.write_bytes(path.read_bytes().replace(b"pumps", b"pXmps"))
    [document] = read(path)
    assert "checksum" in document.reason
