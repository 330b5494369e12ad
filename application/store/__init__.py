"""Install, review, update and remove plugins, and keep the marketplaces they come from."""
