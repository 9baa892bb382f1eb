"""Named columns of numbers, with one value for each candidate."""
