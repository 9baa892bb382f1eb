"""This module reads CoNLL-U treebanks as sentences of (word, tag), in the tagger's 16 classes."""

import gzip
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kpe_spark.kernels.arrays import Array, offsets_of
from kpe_spark.text import tagger, tags
from kpe_spark.text.characters import classify
from kpe_spark.text.sentences import letter_case
from kpe_spark.text.strings import Strings
from kpe_spark.text.words import Words, distinct_words
from scripts.shared_data import ENGLISH, data_path

Sentence = list[tuple[str, int]]

_PENN_TAGS = {
    tags.NN: "NN",
    tags.NNS: "NNS",
    tags.NNP: "NNP NNPS",
    tags.JJ: "JJ JJR JJS",
    tags.VBG: "VBG",
    tags.VBN: "VBN",
    tags.VB: "VB VBD VBP VBZ MD",
    tags.RB: "RB RBR RBS",
    tags.IN: "IN TO",
    tags.DT: "DT PDT",
    tags.CC: "CC",
    tags.CD: "CD",
    tags.POS: "POS",
    tags.PRP: "PRP PRP$",
    tags.PUNCT: ". , : `` '' -LRB- -RRB- HYPH NFP",
}
_CLASS_OF = {penn: tag for tag, names in _PENN_TAGS.items() for penn in names.split()}


class _Token(NamedTuple):
    id: str
    form: str
    tag: int
    head: str
    glued: bool  # no space follows


def read_treebank(name: str, whole_compounds: bool = True) -> list[Sentence]:
    with gzip.open(data_path(f"treebanks/{name}.conllu.gz"), "rt", encoding="utf-8") as file:
        blocks = file.read().split("\n\n")
    sentences = []
    for block in blocks:
        rows = (line.split("\t") for line in block.split("\n") if line and not line.startswith("#"))
        tokens = [
            _Token(row[0], row[1], _CLASS_OF.get(row[4], tags.OTHER), row[6], "SpaceAfter=No" in row[9])
            for row in rows
            if row[0].isdigit()
        ]
        if tokens:
            sentences.append(_join_compounds(tokens) if whole_compounds else [(t.form, t.tag) for t in tokens])
    return sentences


def _join_compounds(tokens: list[_Token]) -> Sentence:
    """Joins hyphenated words, as our tokeniser does. The whole takes the tag of its syntactic head."""
    sentence, at = [], 0
    while at < len(tokens):
        parts = [tokens[at]]
        while at + 2 < len(tokens) and _is_inner_hyphen(*tokens[at : at + 3]):
            at += 2
            parts.append(tokens[at])
        inside = {part.id for part in parts}
        head = next((part for part in reversed(parts) if part.head not in inside), parts[-1])
        sentence.append(("-".join(part.form for part in parts), head.tag))
        at += 1
    return sentence


def _is_inner_hyphen(left: _Token, hyphen: _Token, right: _Token) -> bool:
    return hyphen.form == "-" and left.glued and hyphen.glued and left.form[-1].isalnum() and right.form[0].isalnum()


@dataclass(frozen=True)
class Corpus:
    """A corpus holds sentences as the flat arrays that the tagger takes."""

    offsets: Array
    word: Array
    words: Words
    case: Array
    gold: Array

    @classmethod
    def of(cls, sentences: list[Sentence]) -> "Corpus":
        tokens = Strings.of([form for sentence in sentences for form, _ in sentence])
        offsets = offsets_of([len(sentence) for sentence in sentences])
        word, words = distinct_words(tokens, classify(tokens.chars), ENGLISH)
        gold = np.array([tag for sentence in sentences for _, tag in sentence], np.uint8)
        return cls(offsets, word, words, letter_case(offsets, word, words), gold)

    def accuracy(self, model: tagger.Tagger) -> float:
        return 100 * float(np.mean(model.tag(self.offsets, self.word, self.words, self.case) == self.gold))
