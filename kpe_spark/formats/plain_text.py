"""A text file is one document, or has a title or an n-gram's count on each line."""

from kpe_spark.formats.columns import Columns
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.lines import line_ranges, numbered_lines, whole_text
from kpe_spark.formats.records import Content, Records, Unreadable


def _lines(file: InputFile, _: Columns) -> Records:
    return ((at, {"title": line} if isinstance(line, str) else line) for at, line in numbered_lines(file))


def _content(file: InputFile) -> Content | Unreadable:
    return Content(None, text) if isinstance(text := whole_text(file), str) else text


LINES = Format("lines", records=_lines, pieces=line_ranges)
TEXT = Format("text", (".txt",), content=_content, by_line=LINES, vague=True)
