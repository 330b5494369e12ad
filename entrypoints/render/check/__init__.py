"""The five formats of `plugbay check`."""
