"""This module classes words for the tagger, by the tags that a first tagger gives them and their neighbours."""

from itertools import chain

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import MiniBatchKMeans
from threadpoolctl import threadpool_limits

from kpe_spark.kernels.arrays import Array, batches
from kpe_spark.kernels.lookup import PACKED_BITS, Lookup
from kpe_spark.text.analysis import analyse
from kpe_spark.text.tagger import CLASS_BITS, Tagger
from kpe_spark.text.tags import TAG_COUNT
from scripts.shared_data import ENGLISH, unlabelled_texts

# Chosen on the dev treebanks and two held-out genres of GUM.
FINE_CLASSES, COARSE_CLASSES, MIN_COUNT = 256, 48, 3
_EDGE, _KINDS = TAG_COUNT, TAG_COUNT + 1
_CHARACTERS_AT_ONCE = 10_000_000


def tag_counts(tagger: Tagger) -> tuple[Array, Array]:
    """Returns the hashes of folded spellings; and for each, the counts of its own tags and of those before and after
    it.
    """
    texts, hashes, counts = list(chain(*unlabelled_texts())), [], []
    for rows in batches(map(len, texts), _CHARACTERS_AT_ONCE):
        batch = analyse([""] * len(texts[rows]), texts[rows], ENGLISH)
        tags, starts, words = batch.tagged_by(tagger), batch.sentence_start, len(batch.words.traits)
        around = (np.where(starts, _EDGE, np.roll(tags, 1)), np.roll(np.where(starts, _EDGE, tags), -1))
        tallies = (np.bincount(batch.word * _KINDS + kind, minlength=words * _KINDS) for kind in (tags, *around))
        counts.append(np.hstack([tally.reshape(words, _KINDS) for tally in tallies], dtype=np.float32))
        hashes.append(batch.words.folded_hash)
    distinct, word = np.unique(np.concatenate(hashes), return_inverse=True)
    return distinct, csr_array((np.ones(len(word), np.float32), (word, np.arange(len(word))))) @ np.vstack(counts)


def cluster_words(tagger: Tagger) -> Lookup:
    hashes, counts = tag_counts(tagger)
    total = counts[:, :_KINDS].sum(axis=1)
    hashes, counts, total = (array[total >= MIN_COUNT] for array in (hashes, counts, total))
    profiles, weight = np.sqrt(counts / total[:, None]), np.log(total) ** 2

    def classes(size: int) -> Array:
        k_means = MiniBatchKMeans(size, batch_size=4096, n_init=3, random_state=0)
        return k_means.fit(profiles, sample_weight=weight).labels_ + 1  # 0 is for unknown words

    with threadpool_limits(1):  # the same classes on any number of cores
        return Lookup.of(hashes, (classes(COARSE_CLASSES) << CLASS_BITS) + classes(FINE_CLASSES), PACKED_BITS)
