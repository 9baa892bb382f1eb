"""This package compiles loops, and holds the flat arrays, vector lanes and hashed look-ups that they work on."""
