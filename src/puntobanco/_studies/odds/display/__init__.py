"""How odds are shown.

par_document   The tables and text of a PAR sheet, which files, the terminal and notebooks share.
tables         What the terminal and a notebook show.
records        What programs read: JSON, and the rows of a CSV file.
"""

from . import records as records  # each of these registers its views as it is imported
from . import tables as tables
