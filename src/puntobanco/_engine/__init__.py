"""The three mechanisms that every study shares: dealing, pricing and running."""
