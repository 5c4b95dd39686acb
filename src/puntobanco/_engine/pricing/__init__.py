"""What bets pay, and how likely each pay is. Each part uses only those listed before it.

tables   A bet as a table: the line that pays, for every possible round.
exact    The chance of each line in one round, from the cards in the shoe.
sums     The chance of each total, when many such rounds are added up.
"""
