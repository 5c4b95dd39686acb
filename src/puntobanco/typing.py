"""The aliases and protocols that the public signatures use, for annotating your own code.

Examples:
    >>> import puntobanco as pb
    >>> from puntobanco.typing import BetLike
    >>> def house_edge(bet: BetLike) -> float:
    ...     (sheet,) = pb.odds(bet).bets.values()
    ...     return float(sheet.house_edge)
    >>> round(house_edge("banker"), 4)
    0.0106
"""

from ._engine.arrays import Bytes, Counts, Floats, Mask
from ._engine.running.runner import ExecutorLike, Progress
from ._engine.running.workers import DaskClient
from ._game.cards import CardLike, CardsLike
from ._game.catalogue import BetLike, BetsLike
from ._game.choosers import ChooserLike
from ._game.money import Number
from ._game.multipliers import Times
from ._game.pay_lines import Reads
from ._game.roads import ResultsLike
from ._game.systems import SystemLike
from ._logs.records import FaultKind
from ._merge import Study
from ._studies.measuring.result import Estimates
from ._support.atomic import PathLike
from ._support.checks import Whole

__all__ = [
    "BetLike",
    "BetsLike",
    "Bytes",
    "CardLike",
    "CardsLike",
    "ChooserLike",
    "Counts",
    "DaskClient",
    "Estimates",
    "ExecutorLike",
    "FaultKind",
    "Floats",
    "Mask",
    "Number",
    "PathLike",
    "Progress",
    "Reads",
    "ResultsLike",
    "Study",
    "SystemLike",
    "Times",
    "Whole",
]
