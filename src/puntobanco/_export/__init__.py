"""Writing seeded rounds to a file that says how to make it again."""

from . import display as display  # which registers how an export is reported
