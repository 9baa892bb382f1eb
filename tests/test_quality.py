"""Each floor is about one point below the figure that docs/measurements.md, kim-kan.md or liu.md gives."""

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
        ("kim-kan", "semeval2010.test", 15, 26.0),
        ("kim-kan-unsupervised", "semeval2010.test", 15, 20.4),
        ("kim-kan-baseline", "semeval2010.test", 15, 23.6),
        ("nguyen-kan", "semeval2010.test", 15, 26.1),
        ("kea", "semeval2010.test", 15, 22.2),
        ("exemplar", "semeval2010.test", 15, 21.5),
        ("tfidf", "semeval2010.test", 15, 17.5),
    ],
)
def test_f1(method, name, cut, least):
    assert outcome(Extractor(method, 15), name).f1(cut) >= least


@needs_corpora
@pytest.mark.parametrize(
    "method, settings, least",
    [("exemplar", {}, 50.4), ("exemplar", {"variant": "paper"}, 44.6), ("textrank", {}, 42.7), ("hulth", {}, 36.5)],
)
def test_f1_by_liu_et_als_protocol(method, settings, least):
    assert outcome(Extractor(method, "auto", **settings), "inspec.test", present_only=True).f1("all") >= least
