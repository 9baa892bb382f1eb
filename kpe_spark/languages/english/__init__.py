"""This package declares English."""

from kpe_spark.bundled import Asset
from kpe_spark.languages.english.apparatus import APPARATUS
from kpe_spark.languages.english.forms import FORMS
from kpe_spark.languages.english.headings import HEADINGS
from kpe_spark.languages.english.lexicon import LEXICON
from kpe_spark.languages.english.patterns import PATTERNS
from kpe_spark.text.language import Background, Language, TokenRules

# A stop word in these would otherwise cut a term, as in "in vitro fertilisation".
_FIXED_PAIRS = (
    *(f"in {word}" for word in "vitro vivo situ silico utero vacuo operando planta".split()),
    *(f"{word} I" for word in "type class phase stage grade group complex photosystem war".split()),
    *("a priori", "a posteriori", "per capita", "down syndrome"),
)

LANGUAGE = Language(
    code="en",
    name="English",
    tokens=TokenRules("english-1", clitics=("'s", "'d", "'m", "'re", "'ve", "'ll", "n't"), fixed_pairs=_FIXED_PAIRS),
    forms=FORMS,
    lexicon=LEXICON,
    tagger=Asset("en/tagger"),
    background=Background(Asset("en/idf"), Asset("en/titles"), Asset("en/frequent_words")),
    patterns=PATTERNS,
    headings=HEADINGS,
    apparatus=APPARATUS,
)
