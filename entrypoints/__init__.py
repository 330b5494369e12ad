"""One plugin manager for every coding agent."""

__version__ = "0.1.0"
