"""Runs what a plugin declares: hook processes and MCP servers."""
