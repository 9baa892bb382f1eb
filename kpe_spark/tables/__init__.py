"""Corpus statistics as flat arrays."""
