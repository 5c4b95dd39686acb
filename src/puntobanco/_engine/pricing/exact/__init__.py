"""The exact chance of each line of a bet in one round, from the cards in the shoe."""
