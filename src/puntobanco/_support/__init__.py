"""Plumbing that knows nothing about baccarat."""
