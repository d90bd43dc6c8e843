"""Benchmarks and simulations. `python -m benchmarks --help` lists the timed ones."""
