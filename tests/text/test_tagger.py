from itertools import pairwise

import numpy as np
import pytest

from kpe_spark.text import tagger
from kpe_spark.text.analysis import analyse
from kpe_spark.text.tags import TAGS
from scripts.build.tagger_features import FEATURE_COUNT, feature_rows
from scripts.build.treebanks import Corpus, read_treebank
from scripts.shared_data import ENGLISH
from tests.support import PAPER, needs_corpora

READ_AS_A_PLURAL = pytest.mark.xfail(strict=True, reason="a weakness that the model card lists")


def test_tags_a_sentence():
    batch = analyse([""], ["The new engine's valves were replaced by two skilled workers in Paris."], ENGLISH)
    expected = "DT JJ NN POS NNS VB VBN IN CD JJ NNS IN NNP PUNCT"
    assert [TAGS[tag] for tag in batch.tag] == expected.split()


def test_a_word_is_tagged_by_its_context():
    batch = analyse(["", ""], ["They will control the flow.", "The control will flow."], ENGLISH)
    assert [TAGS[batch.tag[at]] for at in (2, 4, 7, 9)] == ["VB", "NN", "NN", "VB"]


@pytest.mark.parametrize(
    "text, word, expected",
    [
        ("Air-source heat pumps lose capacity.", 2, "NNS"),
        ("Drainage ditches lower the water table.", 1, "NNS"),
        ("The control shortens each cycle.", 2, "VB"),
        ("Rewetting halts the loss.", 1, "VB"),
        pytest.param("Rewetting halts this loss.", 1, "VB", marks=READ_AS_A_PLURAL),
        pytest.param("Doping shifts the band gap.", 1, "VB", marks=READ_AS_A_PLURAL),
        pytest.param("Type I interferon blocks viruses.", 2, "VB", marks=READ_AS_A_PLURAL),
    ],
)
def test_nouns_and_verbs_that_treebanks_hardly_have(text, word, expected):
    assert TAGS[analyse([""], [text], ENGLISH).tag[word]] == expected


@pytest.mark.filterwarnings("ignore:overflow")
def test_the_kernel_equals_plain_greedy_tagging():
    batch, model = analyse([""], [PAPER], ENGLISH), tagger.load_tagger(ENGLISH.tagger)
    offsets = np.append(np.flatnonzero(batch.sentence_start), len(batch.word))
    attributes = tagger.word_attributes(batch.words, model.word_classes)
    tags, rows = np.zeros(len(batch.word), np.uint8), np.zeros(FEATURE_COUNT, np.uint32)
    for start, end in pairwise(offsets):
        for at in range(start, end):
            feature_rows(at, (start, end), batch.word, attributes, batch.case, tags, rows)
            tags[at] = model.weights[rows].sum(axis=0, dtype=int).argmax()
    assert batch.tagged_by(model).tolist() == tags.tolist()


@needs_corpora
@pytest.mark.parametrize("treebank, least", [("en_ewt-test", 95), ("craft-test", 97)])
def test_accuracy(treebank, least):
    assert Corpus.of(read_treebank(treebank)).accuracy(tagger.load_tagger(ENGLISH.tagger)) >= least
