"""The exact law of a run of wagers, and what a casino's deals cost."""

from . import display as display  # which registers how a Trip is shown
