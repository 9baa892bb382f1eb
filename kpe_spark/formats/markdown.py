"""A Markdown file is one document. Its front matter gives a title and columns, and is no part of its text."""

import re
import tomllib
from typing import Any

from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.lines import whole_text
from kpe_spark.formats.plain_text import LINES
from kpe_spark.formats.records import Content, Unreadable

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*[\r\n](.*?[\r\n])(?:\1|\.\.\.)[ \t]*(?![^\r\n])", re.DOTALL)
_KEY = re.compile(r"\s*(?:#[^\r\n]*+\s*)*+[\w-]+ *[:=]")  # which tells it from prose between two rules
_PARAGRAPH = re.compile(r"(?m)^\r?\n\w[^:\r\n]*\r?$")
_LONGEST = 20_000


def read_markdown(text: str) -> Content:
    """The front matter gives way to as many spaces, so that offsets still point into the file."""
    found = _FRONT_MATTER.match(text, 0, _LONGEST)
    if not found or not _KEY.match(found[2]) or (found[1] == "---" and _PARAGRAPH.search(found[2])):
        return Content(None, text)
    fields = _fields(found[2], is_toml=found[1] == "+++")
    title = fields.get("title")
    blank = re.sub(r"[^\r\n]", " ", found[0])
    return Content(str(title) if isinstance(title, str | int | float) else None, blank + text[found.end() :], fields)


def _fields(matter: str, is_toml: bool) -> dict[str, Any]:
    import yaml

    try:
        fields = tomllib.loads(matter) if is_toml else yaml.safe_load(matter)
    except Exception:  # most often for a colon in a title; PyYAML passes on whatever its converters raise
        fields = dict(re.findall(r"(?m)^([\w-]+) *[:=] *([^\r\n]+)", matter))
    # Only flat values are kept, since YAML's aliases can nest a few lines into billions.
    return {
        str(name): value
        for name, value in (fields.items() if isinstance(fields, dict) else ())
        if not any(isinstance(item, list | dict | tuple | set) for item in (value if type(value) is list else [value]))
    }


def _content(file: InputFile) -> Content | Unreadable:
    return read_markdown(text) if isinstance(text := whole_text(file), str) else text


MARKDOWN = Format("Markdown", (".md", ".markdown"), content=_content, by_line=LINES, tells_columns=True)
