"""Every token of a document lies in one of these sections."""

from enum import IntEnum


class Section(IntEnum):
    TITLE = 0
    ABSTRACT = 1
    INTRODUCTION = 2
    RELATED_WORK = 3
    BODY = 4  # also all of a text that has no headings
    CONCLUSION = 5
    HEADING = 6
    REFERENCES = 7
    REFERENCE_TITLE = 8
    METADATA = 9  # authors, subject codes, acknowledgements
