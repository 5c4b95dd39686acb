"""Exact odds, and PAR sheets."""
