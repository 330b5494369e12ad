"""The rules of `doctor`: each takes facts, and gives faults with the commands that fix them."""
