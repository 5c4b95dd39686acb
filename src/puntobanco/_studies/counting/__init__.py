"""How much a card counter could win from a bet."""
