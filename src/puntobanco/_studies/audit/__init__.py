"""Checking recorded rounds against the rules, and against exact theory."""

from . import display as display  # which registers how an Audit is shown
