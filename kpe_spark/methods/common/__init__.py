"""This package holds what several methods share. It names none of them."""
