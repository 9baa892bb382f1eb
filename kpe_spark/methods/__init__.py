"""Ways of choosing keyphrases among candidates."""
