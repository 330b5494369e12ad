"""A project's two files, and its folders as git sees them."""
