"""`measure`: any statistic of the rounds, summed exactly over blocks of shoes."""

from . import display as display  # which registers how the results are shown
