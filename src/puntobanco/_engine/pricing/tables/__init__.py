"""A bet as a table: the line that pays, for every possible round."""
