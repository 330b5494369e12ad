"""`codex-conformance` and `hygiene`."""
