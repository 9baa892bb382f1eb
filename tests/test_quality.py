"""Floors for the bundled models. docs/measurements.md has the figures themselves."""

import pytest

from kpe_spark import Extractor
from scripts.measure.experiments import LabelledSet
from scripts.shared_data import as_table
from tests.support import needs_corpora


def outcome(extractor, name, present_only=False):
    documents = LabelledSet.named(name, present_only=present_only)
    rows = extractor.extract_batch(as_table(documents.documents))["keyphrases"].to_pylist()
    return documents.outcome([[found["phrase"] for found in row] for row in rows])


@needs_corpora
@pytest.mark.parametrize(
    "style, name, cut, least",
    [("phrases", "inspec.test", 10, 48), ("phrases", "semeval2010.test", 15, 31), ("tags", "acm.test", 5, 29.5)],
)
def test_f1_of_the_ranker(style, name, cut, least):
    assert outcome(Extractor(top_k=15, style=style), name).by_document(cut).mean() >= least


@needs_corpora
@pytest.mark.parametrize(
    "method, name, cut, least",
    [
        ("kim-kan", "semeval2010.test", 15, 20.8),
        ("kim-kan-unsupervised", "semeval2010.test", 15, 17.3),
        ("kim-kan-baseline", "semeval2010.test", 15, 17.8),
        ("nguyen-kan", "semeval2010.test", 15, 19.0),
        ("kea", "semeval2010.test", 15, 12.3),
    ],
)
def test_f1(method, name, cut, least):
    assert outcome(Extractor(method, 15), name).f1(cut) >= least


@needs_corpora
@pytest.mark.parametrize("method, least", [("exemplar", 44), ("textrank", 39), ("hulth", 33.9)])
def test_f1_by_liu_et_als_protocol(method, least):
    assert outcome(Extractor(method, "auto"), "inspec.test", present_only=True).f1("all") >= least
