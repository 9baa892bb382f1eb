"""This module reads the lines of a text file, none longer than a document may be."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from kpe_spark.formats.files import READ_ERRORS, SPLIT_BYTES, InputFile, Stamp
from kpe_spark.formats.records import NOT_DECODED, TOO_LONG, Unreadable
from kpe_spark.text.batch import MAX_DOCUMENT_LENGTH

MOST_BYTES = 6 * MAX_DOCUMENT_LENGTH  # JSON spells a character in up to six
_CONTROL = re.compile("[\0-\x07\x0e-\x1a]")
_SAMPLED = 4096


def decode(content: bytes) -> str | Unreadable:
    try:
        return content.decode("utf-8-sig") if len(content) <= MOST_BYTES else Unreadable(TOO_LONG)
    except UnicodeDecodeError:
        return Unreadable(NOT_DECODED)


def whole_text(file: InputFile) -> str | Unreadable:
    with file.open_as_utf8() as stream:
        text = decode(stream.read(MOST_BYTES + 1))
    opening = text[:_SAMPLED] if isinstance(text, str) else ""
    if 10 * len(_CONTROL.findall(opening)) > len(opening):  # UTF-16 has one in every other byte
        advice = "it is full of control characters; if it is UTF-16, give --encoding utf-16-le"
        return Unreadable(f"the file is no text: {advice if opening.strip(chr(0)) else 'it holds only zero bytes'}")
    return text


def line_ranges(file: InputFile, _: int) -> list[InputFile]:
    """Cuts a large file into ranges of one size, so that the places of its rejects do not depend on the cluster."""
    if file.compression or file.encoding != "utf-8" or file.size <= SPLIT_BYTES:
        return [file]
    try:
        with file.location.open() as stream:
            stamp = Stamp.of(stream)
    except READ_ERRORS:
        return [file]  # its reader makes a reject of it
    starts = range(0, stamp.size or 1, SPLIT_BYTES)
    return [replace(file, start=start, end=start + SPLIT_BYTES, stamp=stamp) for start in starts]


def numbered_lines(file: InputFile) -> Iterator[tuple[str, str | Unreadable]]:
    """Yields the lines that are not blank. Only a range from the start of the file knows their numbers."""
    path = str(file.location)
    with file.open_as_utf8() as stream:

        def next_line() -> tuple[bytes, int]:
            line = rest = stream.readline(MOST_BYTES + 1)
            size = len(line)
            while rest and not rest.endswith(b"\n"):
                rest = stream.readline(1 << 20)
                size += len(rest)
            return line, size

        position = number = 0
        if file.start:  # the line that holds the byte before this range belongs to the last one
            position = stream.seek(file.start - 1) + next_line()[1]
        while file.end is None or position < file.end:
            line, size = next_line()
            if not size:
                return
            number += 1
            text = decode(line)
            if isinstance(text, Unreadable) or (text and not text.isspace()):
                yield f"{path}, byte {position}" if file.start else f"{path}, line {number}", text
            position += size


def text_lines(file: InputFile) -> Iterator[str]:
    """Yields lines with their ends, of any kind, and with a surrogate for each byte that does not decode."""
    with file.open_as_utf8() as stream:
        text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")
        while line := text.readline(MOST_BYTES + 1):
            if len(line) > MOST_BYTES:
                raise OSError(f"a line is {TOO_LONG}")
            yield line
