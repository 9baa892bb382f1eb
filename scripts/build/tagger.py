"""Trains the bundled tagger on the treebanks' training parts, and prints its accuracy on their dev parts."""

import random

import numba
import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.text.tagger import ROW_BITS, Tagger, word_attributes
from kpe_spark.text.tags import TAG_COUNT
from scripts.build.tagger_features import FEATURE_COUNT, best_tag, feature_rows
from scripts.build.treebanks import Corpus, Sentence, read_treebank
from scripts.build.word_classes import cluster_words
from scripts.shared_data import BUNDLED, ENGLISH

GUM_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")
TRAINING = ("en_ewt-train", "craft-train", *(f"gum-{genre}" for genre in GUM_GENRES))
EPOCHS = 12
RECASED_SHARE = 0.04  # of the sentences are added again in capitals, and as many in Title Case
DROPOUT = 0.15  # features hidden at each step, so that affixes and context learn to tag unknown words


def with_recased(sentences: list[Sentence]) -> list[Sentence]:
    chance = random.Random(0)
    count = int(RECASED_SHARE * len(sentences))
    capitals = [[(form.upper(), tag) for form, tag in sentence] for sentence in chance.sample(sentences, count)]
    titled = [
        [(form if form in ENGLISH.lexicon.stop_words else form[0].upper() + form[1:], tag) for form, tag in sentence]
        for sentence in chance.sample(sentences, count)
    ]
    return sentences + capitals + titled


@numba.njit
def average_perceptron(offsets: Array, word: Array, attributes: Array, case: Array, gold: Array) -> Array:
    np.random.seed(0)
    hidden = 1 << ROW_BITS  # an extra row, kept at zero, stands in for a dropped feature
    weights = np.zeros((hidden + 1, TAG_COUNT), np.int32)
    timed_updates = np.zeros((hidden + 1, TAG_COUNT), np.float64)
    rows, scores = np.empty(FEATURE_COUNT, np.uint32), np.empty(TAG_COUNT, np.int32)
    tags = np.zeros(len(word), np.uint8)
    step = 1
    for _ in range(EPOCHS):
        for sentence in np.random.permutation(len(offsets) - 1):
            start, end = offsets[sentence], offsets[sentence + 1]
            for at in range(start, end):
                feature_rows(at, (start, end), word, attributes, case, tags, rows)
                tags[at] = best_tag(weights, rows, scores)
                for feature in range(FEATURE_COUNT):
                    if np.random.random() < DROPOUT:
                        rows[feature] = hidden
                guess = best_tag(weights, rows, scores)
                if guess != gold[at]:
                    for row in rows[rows != hidden]:
                        for tag, change in ((np.int64(gold[at]), 1), (np.int64(guess), -1)):
                            weights[row, tag] += change
                            timed_updates[row, tag] += change * step
                step += 1
    return (weights - timed_updates / step)[:hidden]


def train(word_classes: Lookup) -> Tagger:
    corpus = Corpus.of(with_recased([sentence for name in TRAINING for sentence in read_treebank(name)]))
    attributes = word_attributes(corpus.words, word_classes)
    weights = average_perceptron(corpus.offsets, corpus.word, attributes, corpus.case, corpus.gold)
    return Tagger(np.round(weights * 127 / np.abs(weights).max()).astype(np.int8), word_classes)


def main() -> None:
    tagger = train(cluster_words(train(Lookup.empty())))
    np.savez_compressed(
        BUNDLED / f"{ENGLISH.tagger.name}.npz", weights=tagger.weights, word_classes=tagger.word_classes.packed()
    )
    for name in ("en_ewt-dev", "craft-dev"):
        print(f"{name}: {Corpus.of(read_treebank(name)).accuracy(tagger):.2f}%")


if __name__ == "__main__":
    main()
