"""A file or a frame becomes rows of text."""
