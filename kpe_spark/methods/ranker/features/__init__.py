"""These are the ranker's features. `matrix.py` lists their groups."""
