"""This module knows what bibliographic databases call the columns of their tables."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

SHARED_COLUMNS = ("year", "journal", "authors", "keywords")  # which every export gives
NO_ABSTRACT = "[No abstract available]"  # as Scopus writes it


class Dialect(NamedTuple):
    """Each field lists plain names, and the first that a table has is taken."""

    marks: str  # a table with a title and three of these, or two and a text, is of the dialect
    id: str
    title: str
    text: str
    year: str
    journal: str
    authors: str
    keywords: str = ""


_DIALECTS = (
    Dialect("pt au ti so ab py ut de", "ut di", "ti", "ab", "py", "so", "au af", "de"),  # Web of Science
    Dialect(  # OpenAlex
        "displayname abstractinvertedindex publicationyear publicationdate citedbycount authorships "
        "authorshipsauthordisplayname primarylocation",
        id="id doi",
        title="title displayname",
        text="abstract abstractinvertedindex",
        year="publicationyear publicationdate",
        journal="primarylocationsourcedisplayname primarylocation hostvenue",
        authors="authorshipsauthordisplayname authorships",
    ),
    Dialect(  # Scopus, and the spreadsheets of Web of Science, PubMed, Dimensions, IEEE Xplore and Zotero
        "authors year sourcetitle eid doi citedby authorkeywords utuniquewosid publicationyear journalbook pubyear "
        "publicationtitle abstractnote",
        id="pmid doi eid utuniquewosid",
        title="title articletitle documenttitle",
        text="abstract abstractnote",
        year="publicationyear pubyear",
        journal="sourcetitle journalbook publicationtitle",
        authors="author authorfullnames",
        keywords="authorkeywords",
    ),
)
_IN_ANY_TABLE = {"authors", "year", "doi", "displayname", "publicationdate"}
_ROLES = Dialect._fields[1:]
DIALECT_NAMES = frozenset(name for dialect in _DIALECTS for names in dialect for name in names.split())


def plain_name(name: str) -> str:
    """Returns a form in which "Doc ID", "doc_id" and "docId" are one name."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


@lru_cache(256)
def export_columns(names: tuple[str, ...]) -> Mapping[str, str | None]:
    """Returns the column that plays each role, or nothing if the table is no export."""
    own = {plain_name(name): name for name in reversed(names)}
    dialect = max(_DIALECTS, key=lambda dialect: len(own.keys() & dialect.marks.split()))
    marks = own.keys() & dialect.marks.split()
    roles = {role: next((own[it] for it in getattr(dialect, role).split() if it in own), None) for role in _ROLES}
    is_export = roles["title"] and marks - _IN_ANY_TABLE and len(marks) + bool(roles["text"]) >= 3
    return roles if is_export or (roles["title"] and "abstractinvertedindex" in marks) else {}


def shared_value(record: Mapping[str, Any], name: str) -> Any:
    """Returns one of the shared columns, from the column in which an export has it."""
    role = plain_name(name)
    own = export_columns(tuple(record)).get(role) if role in SHARED_COLUMNS else None
    value = record[own] if own else None
    if role == "year":
        return year_in(value)
    if isinstance(value, list):
        return "; ".join(filter(None, map(display_name, value))) or None
    text = display_name(value)
    return text and ("; ".join(text.split("|")) if role == "authors" else text)


def display_name(value: Any) -> str | None:
    """Returns the name of an author, a journal or a keyword, each of which OpenAlex gives as an object."""
    if isinstance(value, dict):
        inner = value.get("author") or value.get("source") or value
        value = inner.get("display_name") if isinstance(inner, dict) else None
    return value if value and isinstance(value, str) else None


def year_in(date: Any) -> int | None:
    return int(found[0]) if (found := re.search(r"(?<!\d)[12]\d{3}", str(date or ""))) else None


def uninverted(index: Any) -> str | None:
    """Returns the abstract that OpenAlex gives as the places of each word, or None if `index` is no such thing."""
    try:
        places = {int(place): word for word, found in dict(index).items() for place in found or ()}
        return " ".join(places[place] for place in sorted(places))
    except (TypeError, ValueError, OverflowError):
        return None
