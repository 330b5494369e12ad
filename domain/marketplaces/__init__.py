"""Catalogs as their authors wrote them, and what can be installed from them."""
