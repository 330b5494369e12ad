"""One reader per catalog format. Each reports the whole file, and judges nothing."""
