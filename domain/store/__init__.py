"""What is installed: scopes, frozen trees, what a host admits, and what an update changes."""
