"""`doctor`: gathers facts without changing anything, and runs each check on them."""
