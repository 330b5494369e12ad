"""Make Claude Code and Codex match the store.

`survey` compares, `steps` plans, `build` translates, `place_run` acts, and `reconcile` joins them.
"""
