"""This module writes a report as one HTML file. Jinja escapes all text, and the page's policy runs only our script."""

import base64
import hashlib
import warnings
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from kpe_spark.errors import OutputError
from kpe_spark.report import phrases, sample
from kpe_spark.report.contents import Contents
from kpe_spark.results import without_controls
from kpe_spark.store.locations import Location, PathLike

_OPENING = b"<!doctype html>\n<!-- kpe report -->\n"
_LONGEST_VALUE = 300


def checked_target(path: PathLike, overwrite: bool, results: Location, documents: Sequence[PathLike]) -> Location:
    target = Location.of(path).resolved()
    if results.holds(target):
        raise OutputError(f"{target} lies inside {results}, whose readers would trip over it. Choose another file.")
    if target.is_folder():
        raise OutputError(f"{target} is a folder. Name a file, such as {target / 'report.html'}.")
    if target.exists():
        with target.open() as file:
            if file.read(len(_OPENING)) != _OPENING:
                raise OutputError(
                    f"{target} is not a report of kpe, so even --overwrite leaves it. Choose another file."
                )
        if not overwrite:
            raise OutputError(f"{target} exists. Pass --overwrite to replace it.")
    if any(Location.of(folder).resolved().holds(target) for folder in documents):
        warnings.warn(f"{target} lies among the documents, so the next run will read it as one.", stacklevel=2)
    return target


def write_page(contents: Contents, target: Location) -> None:
    environment = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "clipped": _clipped, "digest": _digest}
    style, script = (
        Markup((files(__package__) / "templates" / name).read_text("utf-8")) for name in ("page.css", "page.js")
    )
    limits = {"contenders": phrases.CONTENDERS, "phrases_shown": sample.PHRASES_SHOWN}
    page = environment.get_template("page.html").render(vars(contents), style=style, script=script, **limits)
    try:
        target.replace_bytes(_OPENING + without_controls(page).encode(errors="replace"))
    except OSError as error:
        raise OutputError(f"Cannot write {target}: {error}") from error


def _clipped(value: object) -> str:
    """Shortens text in the middle, since a long path is told by its end."""
    text, half = str(value), _LONGEST_VALUE // 2
    return text if len(text) <= _LONGEST_VALUE else f"{text[:half]}…{text[-half:]}"


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
