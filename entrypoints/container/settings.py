"""Editing a host's settings needs no store."""

from plugbay.adapters.hosts.unset import unset

__all__ = ["unset"]
