"""A project's wishes (`plugbay.toml`), its pins (`plugbay.lock`), and how they can disagree."""
