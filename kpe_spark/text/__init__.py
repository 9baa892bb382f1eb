"""This package turns raw text into tokens, sentences, sections, stems and tags, given a `Language`."""
