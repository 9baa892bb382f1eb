from math import log

import pytest

from kpe_spark import Extractor
from tests.support import write_table


def test_scores_are_count_times_idf(tmp_path):
    table = write_table(tmp_path / "idf", {"pump": 49, "heat": 9, "heat pump": 4}, documents=98)
    found = Extractor("tfidf", tables=table).extract("The heat pump is a pump with a valve.")
    assert [keyphrase.key for keyphrase in found] == ["valv", "heat pump", "heat", "pump"]
    assert [keyphrase.score for keyphrase in found] == pytest.approx([log(100), log(20), log(10), 2 * log(2)])
