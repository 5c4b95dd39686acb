"""What a betting system does, over many sessions."""

from . import display as display  # which registers how the results are shown
