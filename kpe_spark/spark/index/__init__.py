"""The jobs that update and export an index."""
