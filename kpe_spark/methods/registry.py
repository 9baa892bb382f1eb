"""This registry lists the methods. The commands, `Extractor` and the stages know of no other."""

from kpe_spark.methods import exemplar, hulth, kim_kan, ranker, textrank, tfidf
from kpe_spark.methods.common.entry import Entry

# Settings given with no method imply the first method that takes them.
METHODS: dict[str, Entry] = {
    entry.name: entry
    for entry in (
        ranker.ENTRY,
        *kim_kan.ENTRIES,
        hulth.ENTRY,
        exemplar.ENTRY,
        textrank.ENTRY,
        tfidf.ENTRY,
    )
}
DEFAULT_METHOD = ranker.ENTRY.name


def trainable() -> dict[str, Entry]:
    return {name: entry for name, entry in METHODS.items() if entry.training}


def styles() -> dict[str, str]:
    """Returns the styles of all methods, each with its description."""
    return {style: words for entry in METHODS.values() for style, words in entry.styles.items()}
