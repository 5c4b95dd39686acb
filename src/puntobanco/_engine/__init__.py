"""Checks arguments, owns arrays, splits jobs into chunks and merges them."""
