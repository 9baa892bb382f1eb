"""This package lists the languages. All that is particular to one lies in its own folder, and loads when it is met."""

from importlib import import_module

from kpe_spark.errors import SettingsError
from kpe_spark.text.language import Language

# Each of these modules declares a `LANGUAGE`.
MODULES = {
    "en": "kpe_spark.languages.english",
}
_DEFAULT = "en"


def language_of(code: str) -> Language:
    if code not in MODULES:
        raise SettingsError(f"There is no language {code!r}. Choose from {', '.join(MODULES)}.")
    language: Language = import_module(MODULES[code]).LANGUAGE
    return language


def default_language() -> Language:
    """Returns the language in which documents, queries and stored folders are read."""
    return language_of(_DEFAULT)
