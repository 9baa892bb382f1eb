"""This package extracts keyphrases from large document collections. docs/python.md lists its public names."""

from kpe_spark.errors import InputError, KpeError, OutputError, SettingsError
from kpe_spark.extractor import Extractor, phrase_key
from kpe_spark.results import Keyphrase, Span

__all__ = ["Extractor", "InputError", "Keyphrase", "KpeError", "OutputError", "SettingsError", "Span", "phrase_key"]
