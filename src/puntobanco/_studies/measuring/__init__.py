"""`measure`: any statistic of the rounds, summed exactly over blocks of shoes."""
