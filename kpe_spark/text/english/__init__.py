"""All that is particular to English: word lists, heading words and the stemmer."""
