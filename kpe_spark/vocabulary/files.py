"""This module reads the terms of a vocabulary file: a list, a table, or SKOS."""

import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from kpe_spark.errors import InputError
from kpe_spark.formats.columns import ColumnError
from kpe_spark.formats.delimited import delimited_rows
from kpe_spark.formats.dialects import plain_name
from kpe_spark.formats.files import READ_ERRORS, InputFile
from kpe_spark.formats.inputs import codec_name
from kpe_spark.formats.lines import text_lines
from kpe_spark.formats.records import BETWEEN_LABELS, COMMA, NOT_DECODED, Unreadable, is_unicode
from kpe_spark.store.locations import Location, PathLike
from kpe_spark.vocabulary import skos
from kpe_spark.vocabulary.term import Term, tidy

_NOT_DECODED = NOT_DECODED.replace("--encoding", "--vocabulary-encoding")
_LISTS, _TABLES = ("", ".txt", ".lst", ".list"), (".csv", ".tsv")
_WITH_URI = re.compile(r"<(\S+)>\t([^\t]+)")  # a line of Annif's subject files
_WITH_NUMBER = re.compile(r"(\d+) - (\D.*)")  # and of Google's product taxonomy

# In order of preference, for a table that has several.
_ID_NAMES = "id termid conceptid uri concepturi iri identifier code notation categoryid subjectid ref".split()
_LABEL_NAMES = (
    "preflabel preferredlabel preferredterm preferredname preferred label term name descriptor heading subject "
    "concept category categoryname keyword keyphrase phrase title"
).split()
_OTHERS = re.compile(r"((alt|hidden|other|entry).*(label|term|name)|alt(ernative)?|synonym|variant|acronym)s?\d*")
_MORE_OTHERS = ("alias", "aliases", "abbreviation", "abbreviations", "usedfor", "usefor", "uf", "alsoknownas", "aka")


def read_terms(path: PathLike, language_code: str, encoding: str = "utf-8") -> Iterator[Term]:
    location = Location.of(path)
    try:
        if location.is_folder() or not location.exists():
            raise InputError(f"The vocabulary {location} {'is a folder' if location.exists() else 'does not exist'}.")
        file = InputFile(location, location.name, 0, encoding=codec_name(encoding))
        suffix = file.suffix
        if suffix in skos.SYNTAXES:
            yield from skos.read_skos(file, suffix, language_code)
        elif suffix in _LISTS + _TABLES:
            lines = text_lines(file)
            head = list(islice(lines, 1))
            is_table = suffix in _TABLES and not any(map(_WITH_URI.match, head))
            name, lines = str(location), chain(head, lines)
            yield from _tabulated(name, lines, _Header(language_code)) if is_table else _listed(name, lines)
        else:
            kinds = f"a list (.txt), a table (.csv, .tsv) or SKOS ({', '.join(skos.SYNTAXES)})"
            raise InputError(f"The vocabulary {location} must be {kinds}.")
    except READ_ERRORS as error:
        cause = _NOT_DECODED if isinstance(error, UnicodeError) else error
        raise InputError(f"Cannot read the vocabulary {location}: {cause}.") from error


def _listed(path: str, lines: Iterator[str]) -> Iterator[Term]:
    """Lines with one id are one term, whose preferred label is the first."""
    labels: dict[str, list[str]] = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if "\0" in line or not is_unicode(line):
            raise InputError(f"The vocabulary {path}, line {number}: {_NOT_DECODED}.")
        if found := _WITH_URI.match(line) or _WITH_NUMBER.fullmatch(line):
            labels.setdefault(found[1], []).append(tidy(found[2]))
        elif "\t" in line:
            raise InputError(f"The vocabulary {path} has a tab in line {number}. Name a table .tsv, with a header.")
        elif line and not line.startswith("# "):
            labels[tidy(line)] = [tidy(line)]
    return (Term(id, label, tuple(others)) for id, (label, *others) in labels.items())


class _Header(NamedTuple):
    """This finds a vocabulary's columns, as `Columns` finds those of documents."""

    language_code: str

    def known(self, name: str) -> bool:
        plain = _plain(name, self.language_code)
        return plain in (*_ID_NAMES, *_LABEL_NAMES) or _has_others(plain)

    def among(self, names: tuple[str, ...]) -> Iterable[str | None]:
        found = _columns(names, self.language_code)
        return found.id, found.label, *found.others


class _Columns(NamedTuple):
    id: str | None
    label: str
    others: tuple[str, ...]


def _plain(name: str, language_code: str) -> str:
    """Returns a column's name in a form by which "skos:prefLabel@en" and Annif's "label_en" are known."""
    return plain_name(re.sub(rf"^skos:|[@_ (]+{language_code}\)?$", "", name, flags=re.IGNORECASE))


def _has_others(plain: str) -> bool:
    return bool(_OTHERS.fullmatch(plain)) or plain.rstrip("0123456789") in _MORE_OTHERS


@cache
def _columns(names: tuple[str, ...], language_code: str) -> _Columns:
    plain = {name: _plain(name, language_code) for name in names}

    def first_of(usual: list[str]) -> str | None:
        return next((name for wanted in usual for name in names if plain[name] == wanted), None)

    if not (label := first_of(_LABEL_NAMES)):
        raise ColumnError(f"no column 'label' among {list(names[:20])}; give it a header such as id,label,synonyms")
    return _Columns(first_of(_ID_NAMES), label, tuple(name for name in names if _has_others(plain[name])))


def _tabulated(path: str, lines: Iterator[str], header: _Header) -> Iterator[Term]:
    """Rows with one id are one term, whose preferred label is the first."""
    rows: dict[str, tuple[list[str], list[str]]] = {}
    for source, row in delimited_rows(path, lines, header, ragged=True):
        if isinstance(row, Unreadable):
            raise InputError(f"The vocabulary {source}: {row.reason.replace(NOT_DECODED, _NOT_DECODED)}.")
        columns = _columns(tuple(row), header.language_code)
        id, label = (tidy(row[name] or "") for name in (columns.id or columns.label, columns.label))
        if not id or not (label or id in rows):
            raise InputError(f"The vocabulary {source}: the cell '{columns.id if label else columns.label}' is empty.")
        if not rows:
            _warn_of_unused(path, tuple(row), columns)
        labels, cells = rows.setdefault(id, ([], []))
        labels.append(label)
        cells.extend(filter(None, map(row.get, columns.others)))

    between = BETWEEN_LABELS
    if _has_lists_with_commas(rows.values()):
        warnings.warn(f"{path}: commas are taken to stand between labels. Put | there to be sure.", stacklevel=2)
        between = COMMA
    for id, ((label, *labels), cells) in rows.items():
        others = chain(labels, *map(between.split, cells))
        yield Term(id, label, tuple(filter(None, map(tidy, others))))


def _warn_of_unused(path: str, names: tuple[str, ...], columns: _Columns) -> None:
    unused = [name for name in names if name and name not in (columns.id, columns.label, *columns.others)]
    lacking = [wanted for wanted, found in (("'id'", columns.id), ("'synonyms'", columns.others)) if not found]
    if unused and lacking:
        advice = f"If one is meant as {' or '.join(lacking)}, give it that name."
        warnings.warn(f"{path}: the columns {unused[:20]} are not used. {advice}", stacklevel=2)


def _has_lists_with_commas(rows: Iterable[tuple[list[str], list[str]]]) -> bool:
    """Tells whether commas part the labels in a cell.

    They do not if there is another separator, or a label such as "Arthritis, Rheumatoid".
    """
    labels, cells = (" ".join(chain.from_iterable(row[side] for row in rows)) for side in (0, 1))
    return bool(COMMA.search(cells)) and not COMMA.search(labels) and not BETWEEN_LABELS.search(cells)
