"""Cells and a mapping become records. Nothing here guesses."""
