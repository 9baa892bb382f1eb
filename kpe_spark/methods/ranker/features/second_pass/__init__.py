"""These features cost more, so only the candidates that the first pass ranks best get them."""
