"""Many shoes, tallied."""
