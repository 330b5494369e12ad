"""`add`, `remove`, `lock` and `sync`."""
