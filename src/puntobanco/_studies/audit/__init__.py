"""Checking recorded rounds against the rules, and against exact theory."""
