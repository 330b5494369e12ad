"""Lock a project's plugins, and make this machine match the lock."""
