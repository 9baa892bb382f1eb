"""This package works on the keyphrases of many documents, and needs no Spark."""
