"""A fast, exact and reproducible baccarat (punto banco) engine.

>>> import puntobanco as pb
>>> pb.play_round("9 5 K 2").winner
<Winner.PLAYER: 0>
"""

from . import reference
from ._engine.dealer import kernels
from ._engine.rounds import Rounds
from ._engine.runner import Interrupted
from ._engine.shoes import deal, resolve, shuffle
from ._game.cards import Card
from ._game.procedure import Procedure
from ._game.round import Round, play_round
from ._game.rules import Winner
from ._studies.estimate import Estimate
from ._studies.simulation import Simulation, simulate

__version__ = "1.0.0"

__all__ = [
    "Card",
    "Estimate",
    "Interrupted",
    "Procedure",
    "Round",
    "Rounds",
    "Simulation",
    "Winner",
    "deal",
    "kernels",
    "play_round",
    "reference",
    "resolve",
    "shuffle",
    "simulate",
]
