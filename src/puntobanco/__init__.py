"""A fast, exact and reproducible baccarat (punto banco) engine.

>>> import puntobanco as pb
>>> pb.play_round("9 5 K 2").winner
<Winner.PLAYER: 0>
"""

from . import reference
from . import typing as typing  # not in __all__, or `import *` would hide the standard module
from ._compat.addresses import publish as _publish
from ._engine.dealing.blocks import blocks
from ._engine.dealing.rounds import Rounds
from ._engine.dealing.shoes import deal, resolve, shuffle
from ._engine.kernels import kernels
from ._engine.pricing.tables.bet_file import load_bets
from ._engine.running.estimate import Estimate
from ._engine.running.runner import Interrupted
from ._export.export import export
from ._export.origin import Origin
from ._game.bets import Bet
from ._game.cards import Card
from ._game.catalogue import catalogue
from ._game.choosers import Ramp
from ._game.composition import Composition
from ._game.explain import explain
from ._game.multipliers import Multipliers
from ._game.pay_lines import Line
from ._game.procedure import Procedure
from ._game.roads import Cell, Roads, roads
from ._game.round import Round, play_round
from ._game.rules import Winner
from ._game.session import Session, SessionResult
from ._game.settlement import SettledWager, Settlement
from ._game.systems import System, systems
from ._logs.log import Log, read_log
from ._logs.mapping import LogMapping
from ._logs.records import Record
from ._merge import merge
from ._plot import plot
from ._studies.audit.patrons import Patron
from ._studies.audit.report import Audit, Fault
from ._studies.audit.statistics import Comparison
from ._studies.audit.study import audit
from ._studies.counting.figures import CountResult
from ._studies.counting.study import CountStudy, count
from ._studies.counting.tags import betting_correlation, effects_of_removal, suggest_tags
from ._studies.measuring.result import Measurement
from ._studies.measuring.study import measure
from ._studies.odds.batch import expected_returns
from ._studies.odds.par_sheet import write_par_sheet
from ._studies.odds.peek import CaseOdds
from ._studies.odds.study import BetOdds, LineOdds, Odds, odds
from ._studies.simulation.result import SimulatedBet, Simulation
from ._studies.simulation.study import simulate
from ._studies.systems.backtest import backtest
from ._studies.systems.result import SessionStudy, SystemResult
from ._studies.systems.study import simulate_sessions
from ._studies.systems.system_file import load_systems
from ._studies.trips.stopping import Stopping
from ._studies.trips.study import Trip, trip
from ._table.table import Table
from ._version import __version__ as __version__

__all__ = [
    "Audit",
    "Bet",
    "BetOdds",
    "Card",
    "CaseOdds",
    "Cell",
    "Comparison",
    "Composition",
    "CountResult",
    "CountStudy",
    "Estimate",
    "Fault",
    "Interrupted",
    "Line",
    "LineOdds",
    "Log",
    "LogMapping",
    "Measurement",
    "Multipliers",
    "Odds",
    "Origin",
    "Patron",
    "Procedure",
    "Ramp",
    "Record",
    "Roads",
    "Round",
    "Rounds",
    "Session",
    "SessionResult",
    "SessionStudy",
    "SettledWager",
    "Settlement",
    "SimulatedBet",
    "Simulation",
    "Stopping",
    "System",
    "SystemResult",
    "Table",
    "Trip",
    "Winner",
    "audit",
    "backtest",
    "betting_correlation",
    "blocks",
    "catalogue",
    "count",
    "deal",
    "effects_of_removal",
    "expected_returns",
    "explain",
    "export",
    "kernels",
    "load_bets",
    "load_systems",
    "measure",
    "merge",
    "odds",
    "play_round",
    "plot",
    "read_log",
    "reference",
    "resolve",
    "roads",
    "shuffle",
    "simulate",
    "simulate_sessions",
    "suggest_tags",
    "systems",
    "trip",
    "write_par_sheet",
]

_publish({name: globals()[name] for name in __all__})
