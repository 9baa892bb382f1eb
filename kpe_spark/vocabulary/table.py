"""A vocabulary is held in flat arrays, which workers can share."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from kpe_spark.errors import InputError, SettingsError
from kpe_spark.formats.records import is_unicode
from kpe_spark.kernels.arrays import Array, batches
from kpe_spark.kernels.garbage import collector_paused
from kpe_spark.kernels.lookup import Lookup
from kpe_spark.store.locations import PathLike
from kpe_spark.store.manifest import fingerprint
from kpe_spark.text.analysis import phrase_words
from kpe_spark.text.batch import BATCH_LENGTH
from kpe_spark.text.keys import hash_keys, join_keys, joined_keys
from kpe_spark.text.language import Language
from kpe_spark.text.strings import Strings
from kpe_spark.vocabulary.files import read_terms
from kpe_spark.vocabulary.forms import FORMS, IN_CAPITALS, SPELLING, STEMS, in_running_text, word_forms
from kpe_spark.vocabulary.term import Term

MOST_LABELS, LONGEST_LABEL = 5_000_000, 1000
BEGINS, IS_WHOLE = 1, 2  # of a key in `Vocabulary.keys`

_PREFERRED, _OTHER, _DERIVED = range(3)
_LONGEST_ACRONYM = 6


class Texts(NamedTuple):
    offsets: Array
    utf8: Array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Texts":
        _, offsets, utf8 = pa.array(texts, pa.large_string()).buffers()
        ends = np.frombuffer(offsets, np.int64, len(texts) + 1)
        return cls(ends, np.frombuffer(utf8, np.uint8, ends[-1]))

    def take(self, indices: Array) -> list[str]:
        texts = pa.LargeStringArray.from_buffers(len(self.offsets) - 1, *map(pa.py_buffer, self))
        return list(texts.take(indices).to_pylist())


@dataclass(frozen=True)
class Vocabulary:
    ids: Texts
    labels: Texts  # the preferred ones
    label_keys: Texts
    keys: Lookup  # the stems of all labels, and of their beginnings
    terms: tuple[Lookup, ...]  # for each of FORMS, a label's term, counted from 1
    label_count: int
    fingerprint: str

    def __len__(self) -> int:
        return len(self.ids.offsets) - 1

    @classmethod
    def load(cls, given: PathLike | Iterable[str], language: Language, encoding: str = "utf-8") -> "Vocabulary":
        """Loads a vocabulary from a file, or from the labels themselves."""
        if isinstance(given, str | os.PathLike):
            return cls.of(read_terms(given, language.code, encoding), language, f"The vocabulary {os.fspath(given)}")
        labels = list(given) if isinstance(given, Iterable) and not isinstance(given, dict) else [None]
        if not all(isinstance(label, str) and is_unicode(label) for label in labels):
            raise SettingsError("The vocabulary must be the path of a file, or a list of strings.")
        return cls.of((Term(label, label) for label in map(str.strip, labels) if label), language, "The vocabulary")  # type: ignore[arg-type]

    @classmethod
    @collector_paused()
    def of(cls, given: Iterable[Term], language: Language, name: str) -> "Vocabulary":
        """Terms are put in order of id, so that the order of a file changes nothing."""
        terms = sorted(dict.fromkeys(_within_limits(given, name)))
        if not terms:
            needed = f"a skos:prefLabel in {language.name} or in no language"
            raise InputError(f"{name} has no terms. In SKOS, each needs {needed}.")
        labels = [term.label for term in terms] + [label for term in terms for label in term.others]
        owner = np.arange(len(terms))
        owner = np.append(owner, np.repeat(owner, [len(term.others) for term in terms]))
        ids = Texts.of([term.id for term in terms])
        digest = fingerprint(*ids, *Texts.of(labels), owner)

        derived = [(at, form) for at, label in enumerate(labels) for form in in_running_text(label, language)]
        rank = np.repeat([_PREFERRED, _OTHER, _DERIVED], [len(terms), len(labels) - len(terms), len(derived)])
        owner = np.append(owner, owner[[at for at, _ in derived]])
        written = labels + [form for _, form in derived]
        hashed = [_Hashed.of(written[run], language) for run in batches(map(len, written), BATCH_LENGTH)]
        keys = [key for part in hashed for key in part.keys]
        hashes = np.hstack([part.hashes for part in hashed])

        known, first = np.unique(
            np.concatenate([hashes[STEMS], *(part.beginnings for part in hashed)]), return_index=True
        )
        kinds = np.where(first < len(written), IS_WHOLE, BEGINS)
        hashes[:STEMS, _acronyms(written)] += np.uint64(IN_CAPITALS)
        # One stem is too little to go by: "organ" is also that of "organization".
        usable = {form: np.array([form != STEMS or " " in key for key in keys]) for form in FORMS}
        chosen = [_owners(hashes[form], rank, owner, np.flatnonzero(usable[form])) for form in FORMS]
        if len(shared := chosen[SPELLING][1]):
            message = f"{name} gives {len(shared):,} of its labels to several terms, such as {written[shared[0]]!r}."
            warnings.warn(f"{message} Each stands for the term with the first id.", stacklevel=2)
        preferred = Texts.of(labels[: len(terms)]), Texts.of(keys[: len(terms)])
        lookups = Lookup.of(known, kinds), tuple(lookup for lookup, _ in chosen)
        return cls(ids, *preferred, *lookups, len(labels), digest)


def _within_limits(terms: Iterable[Term], name: str) -> Iterator[Term]:
    count = 0
    for term in terms:
        count += 1 + len(term.others)
        if count > MOST_LABELS:
            raise InputError(f"{name} has more than the limit of {MOST_LABELS:,} labels.")
        if len(longest := max((term.label, *term.others), key=len)) > LONGEST_LABEL:
            raise InputError(f"{name} has a label of over {LONGEST_LABEL:,} characters, which begins {longest[:40]!r}.")
        yield term


class _Hashed(NamedTuple):
    keys: list[str]
    hashes: Array  # a row for each of FORMS
    beginnings: Array

    @classmethod
    def of(cls, labels: list[str], language: Language) -> "_Hashed":
        word, words, offsets = phrase_words(labels, language)
        forms = [Strings.split(joined_keys(form.take(word), offsets)) for form in word_forms(words, language)]
        whole, space = forms[STEMS], np.flatnonzero(forms[STEMS].chars == ord(" ")).astype(np.int32)
        beginnings = Strings(whole.chars, whole.start[whole.end.searchsorted(space)], space)
        hashes = np.stack([hash_keys(form)[0] for form in forms])
        return cls(join_keys(words.key.take(word), offsets), hashes, hash_keys(beginnings)[0])


def _acronyms(labels: list[str]) -> Array:
    """Returns the places of the labels that are acronyms. A vocabulary that is written in capitals has none."""
    capitals = np.fromiter(map(str.isupper, labels), np.bool_, len(labels))
    long = np.fromiter(map(len, labels), np.int64, len(labels)) > _LONGEST_ACRONYM
    if 2 * np.count_nonzero(capitals & long) > np.count_nonzero(long):
        return np.empty(0, np.int64)
    return np.array(
        [at for at in np.flatnonzero(capitals & ~long) if labels[at].isalpha() and labels[at][1:]], np.int64
    )


def _owners(hashes: Array, rank: Array, owner: Array, usable: Array) -> tuple[Lookup, Array]:
    """Returns the term of each hash, by its best label; and the labels that several terms have with equal right."""
    order = usable[np.lexsort((owner[usable], rank[usable], hashes[usable]))]
    _, first, group = np.unique(hashes[order], return_index=True, return_inverse=True)
    best = order[first]
    rivals = (rank[order] == rank[best][group]) & (owner[order] != owner[best][group])
    shared = np.bincount(group[rivals], minlength=len(best)) > 0
    guessed = rank[best] == _DERIVED  # "Mercury" may be the planet or the metal, so it is neither
    kept = best[~(shared & guessed)]
    return Lookup.of(hashes[kept], owner[kept] + 1), np.sort(best[shared & ~guessed])
