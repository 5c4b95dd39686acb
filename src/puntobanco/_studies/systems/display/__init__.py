"""How studies of betting systems, and back-tests, are shown. Each module registers its views."""

from . import pictures as pictures
from . import records as records
from . import tables as tables
