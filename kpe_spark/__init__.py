"""Keyphrase extraction for large document collections. The names here are the whole public Python interface."""

from kpe_spark.errors import InputError, KpeError, OutputError, SettingsError
from kpe_spark.extractor import Extractor
from kpe_spark.results import Keyphrase, Span

__all__ = ["Extractor", "InputError", "Keyphrase", "KpeError", "OutputError", "SettingsError", "Span"]
