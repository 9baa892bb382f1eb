"""Liu et al. 2009: cluster a document's terms, and keep the noun groups that hold an exemplar of a cluster."""
