"""Implementations of the ports: files, formats, the store, git, processes and hosts."""
