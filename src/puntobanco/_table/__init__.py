"""A table to play at."""

from . import display as display  # which registers how a Table is shown
