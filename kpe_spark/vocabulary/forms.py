"""A label and a text are compared in these forms, from the strictest to the loosest."""

import re
import unicodedata
from collections.abc import Iterator

from kpe_spark.kernels.arrays import Array, offsets_of
from kpe_spark.text.keys import hash_keys, keys_of_words
from kpe_spark.text.language import Language
from kpe_spark.text.strings import Strings
from kpe_spark.text.words import Words, less_possessives

SPELLING, ANY_NUMBER, STEMS = FORMS = range(3)
IN_CAPITALS = 0x5DEECE66D  # added to the hash of an acronym

HashedForms = list[tuple[Array, Array]]  # for each of FORMS, the words' hashes and shifts

_ACCENTS = re.compile("[\u0300-\u036f]")
_MARKS = re.compile("[>(,&]")
_QUALIFIER = re.compile(r"\s+\([^()]*\)$")
_INVERTED = re.compile(r"([^,]+), ([^,]+)")


def word_forms(words: Words, language: Language) -> tuple[Strings, Strings, Strings]:
    """Returns the words in each of FORMS. All ignore case, hyphens and possessives, and the last also accents."""
    folded = less_possessives(words.folded, words.role)
    spelling = keys_of_words(folded, language, stemmed=True)
    beyond_ascii = offsets_of(folded.chars > 127)
    accented = beyond_ascii[folded.end] > beyond_ascii[folded.start]
    plain = Strings.split(_ACCENTS.sub("", unicodedata.normalize("NFD", folded.take(accented).joined())))
    stems = words.key.replaced(accented, keys_of_words(plain, language))
    return spelling, Strings.split(language.forms.without_number(spelling.joined())), stems


def hashed_forms(words: Words, language: Language) -> HashedForms:
    return [hash_keys(form) for form in word_forms(words, language)]


def in_running_text(label: str, language: Language) -> Iterator[str]:
    """Yields how a text would write "Tools > Saws", "Mercury (Planet)", "Arthritis, Septic" or "Health & safety"."""
    if not _MARKS.search(label):
        return
    plain = _QUALIFIER.sub("", label.rpartition(" > ")[2])
    if plain != label:
        yield plain
    if inverted := _INVERTED.fullmatch(plain):
        yield f"{inverted[2]} {inverted[1]}"
    if " & " in plain:
        yield plain.replace(" & ", f" {language.lexicon.conjunction} ")
