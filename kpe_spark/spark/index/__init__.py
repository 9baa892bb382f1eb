"""These jobs update and export an index."""
