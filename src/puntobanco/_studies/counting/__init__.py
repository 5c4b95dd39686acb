"""How much a card counter could win from a bet."""

from . import display as display  # which registers how the results are shown
