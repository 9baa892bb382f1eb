"""`ranker`: a learned probability that a candidate is a keyphrase."""
