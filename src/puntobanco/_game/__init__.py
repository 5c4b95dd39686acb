"""The game in plain Python. Nothing here imports beyond the standard library."""
