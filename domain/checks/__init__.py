"""What `plugbay check` finds beyond each host's own verdict, without running anything."""
