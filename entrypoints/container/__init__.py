"""The composition root: the only place that wires adapters to services.

There is one module per area, so that a command imports only what it uses.
"""
