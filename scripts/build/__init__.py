"""These scripts make the bundled models and tables, and the README's picture."""
