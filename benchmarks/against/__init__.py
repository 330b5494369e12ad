"""Comparisons with peers. Each module has `run(bench)`."""
