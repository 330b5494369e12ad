"""Git, through its own program, so that the user's credentials and URL rules apply."""
