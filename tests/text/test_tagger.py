from itertools import pairwise

import numpy as np
import pytest
from treebanks import Corpus, read_treebank

from kpe_spark.text import tagger
from kpe_spark.text.batch import analyse
from tests.support import PAPER, needs_corpora


def test_tags_a_sentence():
    batch = analyse([""], ["The new engine's valves were replaced by two skilled workers in Paris."])
    expected = "DT JJ NN POS NNS VB VBN IN CD JJ NNS IN NNP PUNCT"
    assert [tagger.TAGS[tag] for tag in batch.tag] == expected.split()


def test_a_word_is_tagged_by_its_context():
    batch = analyse(["", ""], ["They will control the flow.", "The control will flow."])
    assert [tagger.TAGS[batch.tag[at]] for at in (2, 4, 7, 9)] == ["VB", "NN", "NN", "VB"]


def test_the_kernel_equals_plain_greedy_tagging():
    batch, weights = analyse([""], [PAPER]), tagger.bundled_weights()
    offsets = np.append(np.flatnonzero(batch.sentence_start), len(batch.word))
    attributes = tagger.word_attributes(batch.words)
    tags, rows = np.zeros(len(batch.word), np.uint8), np.zeros(tagger.FEATURE_COUNT, np.uint32)
    for start, end in pairwise(offsets):
        for at in range(start, end):
            tagger.feature_rows.py_func(at, start, end, batch.word, attributes, batch.case, tags, rows)
            tags[at] = weights[rows].sum(axis=0, dtype=int).argmax()
    assert tagger.tag(offsets, batch.word, batch.words, batch.case, weights).tolist() == tags.tolist()


@needs_corpora
@pytest.mark.parametrize("treebank, least", [("en_ewt-test", 94), ("craft-test", 97)])
def test_accuracy(treebank, least):
    assert Corpus.of(read_treebank(treebank)).accuracy(tagger.bundled_weights()) >= least
