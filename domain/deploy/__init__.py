"""What a host was given, whether that is still wanted, and what the user is told."""
