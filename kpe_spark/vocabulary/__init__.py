"""This package reads a controlled vocabulary, and keeps only its terms."""
