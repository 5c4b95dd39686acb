"""How much a card counter could win from a bet."""

from . import picture as picture  # registers it with `plot`
