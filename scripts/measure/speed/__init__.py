"""The parts of scripts/measure/benchmark.py."""
