"""A table to play at, and the picture of its roads."""
