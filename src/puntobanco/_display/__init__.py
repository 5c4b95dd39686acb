"""How the game's and the engine's own objects are shown. A study has its own `display.py`."""

from .._support import notebook as notebook  # each of these registers its views as it is imported
from . import game as game
from . import roads as roads
from . import rounds as rounds
from . import runs as runs
