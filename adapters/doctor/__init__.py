"""What `doctor` reads besides the store. Nothing here writes outside a temporary folder."""
