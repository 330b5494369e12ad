"""The Python API: the same services as the command line, without its printing."""
