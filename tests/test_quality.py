"""Floors for the bundled ranker. docs/measurements.md has the figures themselves."""

import pytest
from measure_quality import score

from kpe_spark import Extractor
from tests.support import needs_corpora


@needs_corpora
@pytest.mark.parametrize("name, cut, least", [("inspec.test", 10, 44), ("semeval2010.test", 15, 28)])
def test_f1(name, cut, least):
    assert score(Extractor(top_k=15), name).f1(cut) >= least
