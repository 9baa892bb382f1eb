"""These are the parts of scripts/measure/benchmark.py."""
