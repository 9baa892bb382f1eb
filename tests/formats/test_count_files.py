import pytest

from kpe_spark.formats.count_files import is_count, summed_counts
from kpe_spark.formats.inputs import Inputs
from scripts.shared_data import ENGLISH
from tests.support import CORPUS


@pytest.mark.parametrize(
    "lines, expected",
    [
        (["heat pump\t40\r\n"], [("heat pump", 40, 40)]),
        (["pump\t1978\t313\t215\t85", "pump\t1979\t183\t147\t77"], [("pump", 85 + 77, 313 + 183)]),
        (["pump\t1978\t335\t91", "pump\t1979\t261\t90", "pump_NOUN\t1978\t300\t80"], [("pump", 181, 596)]),
        (["pump\t1978,5,2\t1979,7,3\n", "_ADJ_ pump\t1978,5,2"], [("pump", 5, 12)]),
        (["retry_budget\t3", "real - time\t4"], [("retry_budget", 3, 3), ("real-time", 4, 4)]),
    ],
)
def test_each_layout(lines, expected):
    assert all(map(is_count, lines)) and summed_counts(lines, ENGLISH) == expected


@pytest.mark.parametrize("line", ["pump 40", "pump\t", "\t40", "pump\t-4", "pump\t4\t5", "pump\t" + "9" * 20])
def test_other_lines(line):
    assert not is_count(line)


def test_count_files_are_told_from_documents_by_content(tmp_path):
    (tmp_path / "unigrams.txt").write_text("\ufeffword\tcount\r\npump\t40\r\nheat\t50\r\n")
    assert Inputs.of_counts([tmp_path]).are_counts()
    assert not Inputs.of_counts([CORPUS]).are_counts()
