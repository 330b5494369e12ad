"""When a hook runs, and what its answer means."""
