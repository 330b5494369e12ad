"""Speed, as ratios to other tools in one run. See docs/performance.md."""
