"""These scripts print the figures that the docs give."""
