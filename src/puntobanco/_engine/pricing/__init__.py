"""Bets as tables, and their exact odds."""
