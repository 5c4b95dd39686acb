"""Exact odds, and PAR sheets."""

from . import display as display  # which registers how Odds are shown
