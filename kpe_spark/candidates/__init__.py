"""This package finds the spans of a text that may be keyphrases, or that statistics count."""
