"""What needs the user's approval, and whether it has it."""
