"""Time `helpers` beside its peers in R and Python. Run `python -m benchmarks --help`."""
