"""Proposing a mapping from a sample of a log."""
