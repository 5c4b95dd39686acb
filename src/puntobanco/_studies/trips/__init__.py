"""The exact law of a run of wagers, and what a casino's deals cost."""

from . import picture as picture  # registers it with `plot`
