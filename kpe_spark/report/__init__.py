"""`kpe report` writes one page of bounded size about a run or an index."""
