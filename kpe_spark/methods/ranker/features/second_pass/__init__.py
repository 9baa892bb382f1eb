"""Costlier features, for the few candidates of each document that the first pass ranks best."""
