"""This package holds what every method computes its features from. The features themselves belong to the methods."""
