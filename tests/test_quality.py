"""Floors for the bundled models. docs/measurements.md has the figures themselves."""

import pytest
from measure_quality import score

from kpe_spark import Extractor
from tests.support import needs_corpora


@needs_corpora
@pytest.mark.parametrize(
    "method, name, cut, least",
    [
        ("ranker", "inspec.test", 10, 44),
        ("ranker", "semeval2010.test", 15, 28),
        ("kim-kan", "semeval2010.test", 15, 20.8),
        ("kim-kan-unsupervised", "semeval2010.test", 15, 17.3),
        ("kim-kan-baseline", "semeval2010.test", 15, 17.8),
        ("nguyen-kan", "semeval2010.test", 15, 19.0),
        ("kea", "semeval2010.test", 15, 12.3),
    ],
)
def test_f1(method, name, cut, least):
    assert score(Extractor(method, 15), name).f1(cut) >= least


@needs_corpora
@pytest.mark.parametrize("method, least", [("exemplar", 44), ("textrank", 39), ("hulth", 33.9)])
def test_f1_by_liu_et_als_protocol(method, least):
    assert score(Extractor(method, "auto"), "inspec.test").f1("all", "present", "pooled") >= least
