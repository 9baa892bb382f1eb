"""English papers name their parts by these words."""

from kpe_spark.text.language import Headings, WrittenHeadings, word_set

_SECTION_WORDS = word_set("""
    abstract summary keywords keyword key words index terms introduction motivation background related previous prior
    work works objective objectives aim aims purpose materials method methods methodology experiment experiments
    experimental evaluation result results findings discussion conclusion conclusions concluding remarks future
    references bibliography acknowledgment acknowledgments acknowledgement acknowledgements appendix categories subject
    descriptors general
""")

HEADINGS = Headings(
    abstract=r"abstract|summary|key ?words?(?: and phrases)?|index terms",
    introduction=r"introduction|motivation",
    related_work=(
        r"(?:related|previous|prior|existing) ?(?:works?|research|literature|studies|art)|background"
        r"|literature (?:review|survey)|state of the art"
    ),
    conclusion=(
        r"conclusions?|(?:concluding|final|closing) remarks|(?:future|further) (?:work|research|directions)"
        r"|(?:summary|discussions?)(?:,| and| &) (?:conclusions?|future|outlook)"
    ),
    references=r"references?(?: cited)?|bibliography|literature cited|works cited",
    metadata=(
        r"acknowledge?ments?|categories and subject descriptors?|general terms|ccs concepts|funding"
        r"|competing interests|conflicts? of interests?|authors?'? contributions|additional authors"
    ),
    body=(
        r"(?:materials? and )?methods?|methodology|results(?: and discussion)?|discussion|experiments?|evaluation"
        r"|appendix(?: [a-z])?|appendices"
    ),
    late_conclusion=r"summary",
    early_introduction=r"background",
    continuation=r"(?:(?:,| and| &)(?: [a-z]+){0,4})?[.:]?| works?| research| directions",  # Conclusions and Outlook
    initial=r"[A-Z]",
    chapter=r"(?:Chapter|CHAPTER|Part|PART) [\dIVX]+\b",
    lettered_appendix=r"^(?:A\.? (?i:appendi|supplementa)|(?i:appendix) [A-Z1-9]\b[.:]? [A-Z]|A\.1\.? [A-Z])",
    affiliation=r"universit|department|dept\b|institut|laborator|school of|college|\binc\b|research cent(?:er|re)",
    common_word=(
        r"(?:ions?|ments?|[a-z]{3}ing|ity|ities|ics?|ical|ive|ems|orks|[a-z]{3}ed|[a-z]{2}nces?|ures?|thms?|sis)\b"
        r"|[a-z]-[a-z]+ .*s$"
    ),
    sentence_openers=word_set("we if for let it there"),
    section_words=_SECTION_WORDS,
    written=WrittenHeadings("Abstract", "Keywords", "References", "Appendix"),
)
