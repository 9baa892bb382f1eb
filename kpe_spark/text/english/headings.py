"""The words by which English papers name their parts. Patterns match a heading less its number, in any case."""

ABSTRACT = r"abstract|summary"
KEYWORDS = r"key ?words?(?: and phrases)?|index terms"
INTRODUCTION = r"introduction|motivation"
RELATED_WORK = (
    r"(?:related|previous|prior|existing) ?(?:works?|research|literature|studies|art)|background"
    r"|literature (?:review|survey)|state of the art"
)
CONCLUSION = (
    r"conclusions?|(?:concluding|final|closing) remarks|(?:future|further) (?:work|research|directions)"
    r"|(?:summary|discussions?)(?:,| and| &) (?:conclusions?|future|outlook)"
)
REFERENCES = r"references?(?: cited)?|bibliography|literature cited|works cited"
METADATA = (
    r"acknowledge?ments?|categories and subject descriptors?|general terms|ccs concepts|funding"
    r"|competing interests|conflicts? of interests?|authors?'? contributions|additional authors"
)
BODY = (
    r"(?:materials? and )?methods?|methodology|results(?: and discussion)?|discussion|experiments?|evaluation"
    r"|appendix(?: [a-z])?|appendices"
)

CHAPTER = r"(?:Chapter|CHAPTER|Part|PART) [\dIVX]+\b"
LETTERED_APPENDIX = r"^(?:A\.? (?i:appendi|supplementa)|(?i:appendix) [A-Z1-9]\b[.:]? [A-Z]|A\.1\.? [A-Z])"

# What may follow one of the above in a heading that has no number: "Conclusions and Outlook".
CONTINUATION = r"(?:,| and| &)(?: [a-z]+){0,4}"

# A line under a title that has one of these names an institution; one with a word that ends so is no person's name.
AFFILIATION = r"universit|department|dept\b|institut|laborator|school of|college|\binc\b|research cent(?:er|re)"
COMMON_WORD_ENDING = (
    r"(?:ions?|ments?|[a-z]{3}ing|ity|ities|ics?|ical|ive|ems|orks|[a-z]{3}ed|[a-z]{2}nces?|ures?|thms?|sis)\b"
    r"|[a-z]-[a-z]+ .*s$"
)

# Where a reference's venue begins, if only a comma parts it from the title.
VENUE = r"[Ii]n:? |Proc|IEEE|ACM|SIAM|Journal|J\. |Tech|Ph\.? ?D|Master|Lecture Notes|Springer|[Vv]ol\b|pp\b|pages"
NAME_JOINERS = r"and|et|al|van|von|der|den|de|del|di|da|la|le|eds?|editors?|Jr"

# A line of a first page that has one of these is part of the publisher's notice.
LICENCE_NOTICE = (
    r"©|copyright (?:is )?held|copyrights for components|all rights reserved|permission to make digital"
    r"|request permissions|creativecommons\.org|distributed under the terms|permits unrestricted use"
    r"|public domain dedication|granted without fee|commercial advantage|acm isbn|acm reference format"
    r"|list of author information|^\W*correspondence:|^\S*doi\.org/\S+\s*$"
)

# Notices inside running text, each to the end of its sentence.
_TO_THE_STOP = r"(?:[^.\0]|\.(?=\w)){0,400}"
_TO_THE_LINE_END = r"(?:[^.\n\0]|\.(?=\w)){0,100}"
COPYRIGHT_SIGN = rf"©{_TO_THE_LINE_END}"
AFTER_BRACKET = rf"[Cc]\) (?:19|20)\d\d [A-Z]{_TO_THE_LINE_END}"
NOTICE_OPENINGS = frozenset("copyright all permission published to this".split())  # of those below
NOTICES = (
    rf"Copyright (?:©|\([Cc]\)|(?:19|20)\d\d\b|is held){_TO_THE_LINE_END}",
    r"All [Rr]ights [Rr]eserved",
    rf"P(?:ermission to make digital|ublished by Elsevier){_TO_THE_STOP}",
    rf"To copy otherwise{_TO_THE_STOP}",
    rf"This (?:is an open.access article|article is) (?:distributed |licensed )?under{_TO_THE_STOP}",
)

# Words of which a heading says nothing but which part of a paper follows.
SECTION_WORDS = frozenset(
    """
    abstract summary keywords keyword key words index terms introduction motivation background related previous prior
    work works objective objectives aim aims purpose materials method methods methodology experiment experiments
    experimental evaluation result results findings discussion conclusion conclusions concluding remarks future
    references bibliography acknowledgment acknowledgments acknowledgement acknowledgements appendix categories subject
    descriptors general
    """.split()
)
NUMBERED_LABELS = frozenset(
    "fig figs figure figures table tables eq eqs eqn equation section sec chapter theorem lemma corollary".split()
)
