"""Use cases that run an installed plugin: trying one part of it, or serving an agent."""
