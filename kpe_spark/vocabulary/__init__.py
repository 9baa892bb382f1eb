"""Controlled vocabularies: reading one, and keeping only its terms."""
