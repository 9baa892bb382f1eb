"""Builds the bundled word vectors. Each is a sentence encoder's vector for one common word, shortened by PCA."""

from collections import Counter

import numpy as np
from sklearn.decomposition import PCA

from kpe_spark.kernels.arrays import Array, batches
from kpe_spark.tables.word_vectors import WORD_VECTORS, WordVectors
from kpe_spark.text.analysis import analyse
from kpe_spark.text.batch import BATCH_LENGTH
from kpe_spark.text.words import OPAQUE
from scripts.shared_data import BUNDLED, ENGLISH, unlabelled_texts

ENCODER = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers/all-MiniLM-L6-v2, as ONNX
WORDS, DIMENSIONS = 70_000, 64
_ABSTRACT_WEIGHT = 3  # the abstracts are far shorter than the articles, and nearer to what users bring
_WORDS_AT_ONCE = 256


def commonest_spellings() -> dict[int, str]:
    """Returns the commonest spelling of each of the commonest keys, by its hash."""
    counts: Counter[tuple[int, str]] = Counter()
    for texts, weight in zip(unlabelled_texts(), (_ABSTRACT_WEIGHT, 1), strict=True):
        for rows in batches(map(len, texts), BATCH_LENGTH):
            batch = analyse([""] * len(texts[rows]), texts[rows], ENGLISH)
            words = batch.words
            pairs = np.unique(batch.document * len(words.traits) + batch.word)
            documents = weight * np.bincount(pairs % len(words.traits)) * (words.traits & OPAQUE == 0)
            for key, spelling, count in zip(words.key_hash.tolist(), words.folded.to_list(), documents, strict=True):
                counts[key, spelling] += count
    totals: Counter[int] = Counter()
    spellings: dict[int, str] = {}
    for (key, spelling), count in counts.most_common():
        totals[key] += count
        spellings.setdefault(key, spelling)
    return {key: spellings[key] for key, _ in totals.most_common(WORDS)}


def encoded(words: list[str]) -> Array:
    # Imported here, as the other parts of the bundle are rebuilt without them.
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    tokeniser = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokeniser.no_padding()
    session = InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"))
    pieces = [encoding.ids for encoding in tokeniser.encode_batch(words)]
    lengths = np.array(list(map(len, pieces)))
    vectors = np.empty((len(words), session.get_outputs()[0].shape[-1]), np.float32)
    for length in np.unique(lengths):  # words of one length need no padding
        alike = np.flatnonzero(lengths == length)
        for rows in np.split(alike, range(_WORDS_AT_ONCE, len(alike), _WORDS_AT_ONCE)):
            ids = np.array([pieces[row] for row in rows])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors[rows] = session.run(None, inputs)[0].mean(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    spellings = commonest_spellings()
    full = encoded(list(spellings.values()))
    # The axes are those of the commoner words: the rare ones are mostly names.
    shortened = PCA(DIMENSIONS, svd_solver="full").fit(full[: WORDS // 4]).transform(full)
    arrays = WordVectors.of(np.array(list(spellings), np.uint64), shortened).arrays()
    np.savez_compressed(BUNDLED / f"{WORD_VECTORS}.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
