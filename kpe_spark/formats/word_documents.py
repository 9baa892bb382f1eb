"""This module reads the text of a Word document, as it stands with all tracked changes accepted."""

import io
import zipfile
from contextlib import suppress
from typing import IO, Any

from kpe_spark.formats.confined import confined
from kpe_spark.formats.files import Format, InputFile
from kpe_spark.formats.records import Content, Unreadable

MAX_BYTES = 256 << 20

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"  # which also wraps a new file that has a password
# A text box is stored twice, the second time as a fallback for old programs.
_NOT_SHOWN = (f"{_W}del", f"{_W}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")


def not_an_office_file(stream: IO[bytes], program: str) -> Unreadable | None:
    opening = stream.read(len(_OLD_CONTAINER))
    if opening == _OLD_CONTAINER:
        return Unreadable(f"the file has a password, or is in {program}'s old format; save it again without either")
    with suppress(zipfile.BadZipFile):
        if opening and zipfile.is_zipfile(stream):
            return None
    return Unreadable(f"the file is cut, or is not from {program}" if opening else "the file is empty")


def read_word(content: bytes) -> Content | Unreadable:
    import docx  # noqa: F401  # once here, and not in each child process

    if fault := not_an_office_file(io.BytesIO(content), "Word"):
        return fault
    return confined(_read, content, "Word document")


def _read(content: bytes) -> Content:
    import docx
    from lxml import etree

    document = docx.Document(io.BytesIO(content))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    body = document.element.body
    etree.strip_elements(body, *_NOT_SHOWN)
    paragraphs = [
        (style, text)
        for paragraph in body.iter(f"{_W}p")
        if (text := _text(paragraph)) and not (style := styles.get(paragraph.style, "")).startswith("toc ")
    ]
    opening = [style for style, _ in paragraphs[:5]]
    is_only_heading = opening[:1] == ["heading 1"] and [style for style, _ in paragraphs].count("heading 1") == 1
    at = opening.index("title") if "title" in opening else 0 if is_only_heading else None
    title = None if at is None else paragraphs.pop(at)[1]
    return Content(title, "\n\n".join(text for _, text in paragraphs))


def _text(paragraph: Any) -> str:
    """`paragraph.text` would leave out what is inserted, or stands in a field or a content control."""
    runs = (run for run in paragraph.iter(f"{_W}r") if next(run.iterancestors(f"{_W}p")) is paragraph)
    return "".join(run.text for run in runs if not _is_hidden(run)).strip()


def _is_hidden(run: Any) -> bool:
    mark = run.find(f"{_W}rPr/{_W}vanish")
    return mark is not None and mark.get(f"{_W}val") not in ("0", "false")


def _content(file: InputFile) -> Content | Unreadable:
    return read_word(content) if isinstance(content := file.read_whole(MAX_BYTES), bytes) else content


DOCX = Format("Word", (".docx",), content=_content)
