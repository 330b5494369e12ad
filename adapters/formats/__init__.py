"""One module per manifest format, on the shared `readers`."""
