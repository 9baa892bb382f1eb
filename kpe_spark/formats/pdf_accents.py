"""TeX draws an accent as a character of its own, over its letter. This module joins the two."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

_MARKS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_MARKS))}]")
_DOTLESS = {"ı": "i", "ȷ": "j"}
_NEIGHBOURS = (1, -1, 2, -2)  # PDFium may put a space between the two


def with_accents_joined(characters: Any, text: str) -> Sequence[str]:
    """Returns what stands for each character of a page's text. An accent that is over no letter stays."""
    if not _ACCENT.search(text):
        return text
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

    def edges(at: int) -> tuple[float, float]:
        index = FPDFText_GetCharIndexFromTextIndex(characters, at)
        return tuple(characters.get_charbox(index)[::2]) if 0 <= index < characters.count_chars() else (0, 0)

    written = list(text)
    for found in _ACCENT.finditer(text):
        accent = found.start()
        middle = sum(edges(accent)) / 2
        for letter in (accent + step for step in _NEIGHBOURS if 0 <= accent + step < len(text)):
            between = range(min(accent, letter) + 1, max(accent, letter))
            if not text[letter].isalpha() or text[letter] in _MARKS or any(text[at] != " " for at in between):
                continue
            left, right = edges(letter)
            joined = unicodedata.normalize("NFC", _DOTLESS.get(text[letter], text[letter]) + _MARKS[found[0]])
            if left < middle < right and len(joined) == 1:
                written[letter], written[accent] = joined, ""
                for at in between:
                    written[at] = ""
                break
    return written
