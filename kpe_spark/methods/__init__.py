"""This package holds the ways of choosing keyphrases. `registry.py` lists them."""
