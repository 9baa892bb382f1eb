"""This package holds corpus statistics in flat arrays."""
