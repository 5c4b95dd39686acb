"""The addresses at which pickles look for classes and functions.

A public name is pickled as `puntobanco.NAME`. A private class is pickled by its module, so when one
moves or is renamed after a release, its old address goes in a table here.
"""

import inspect
import sys
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from .._engine.pricing.exact.enumeration import Enumeration
from .._engine.pricing.exact.known import KnownEnumeration
from .._engine.pricing.tables.grids import Shape
from .._engine.pricing.tables.tabulate import Answers, LineTable, TabulatedBet
from .._engine.running.workers import run_task
from .._studies.counting.figures import SumsByCount, WhatIfs
from .._studies.simulation.study import SimulationJob
from .._studies.systems.study import SessionJob

PACKAGE = "puntobanco"

# What each module held: public things by name, and private ones as themselves.
_RELEASE_1_0: dict[str, list[Any]] = {
    "_engine.dealer": ["kernels"],
    "_engine.enumeration": [Enumeration],
    "_engine.grids": [Shape],
    "_engine.rounds": ["Rounds"],
    "_engine.runner": ["Interrupted"],
    "_engine.shoes": ["deal", "resolve", "shuffle"],
    "_engine.table": ["Table"],
    "_engine.tabulate": [LineTable, TabulatedBet],
    "_engine.workers": [run_task],
    "_files.audit": ["audit"],
    "_files.bet_file": ["load_bets"],
    "_files.export": ["export"],
    "_files.logs.log": ["Log", "read_log"],
    "_files.origin": ["Origin"],
    "_files.par_sheet": ["write_par_sheet"],
    "_files.system_file": ["load_systems"],
    "_plots.plot": ["plot"],
    "_studies.audit.records": ["Record"],
    "_studies.batch": ["expected_returns"],
    "_studies.estimate": ["Estimate"],
    "_studies.merge": ["merge"],
    "_studies.odds": ["BetOdds", "LineOdds", "Odds", "odds"],
    "_studies.sessions.backtest": ["backtest"],
    "_studies.sessions.study": ["SessionStudy", "SystemResult", "simulate_sessions", SessionJob],
    "_studies.simulation": ["SimulatedBet", "Simulation", "simulate", SimulationJob],
}
_RELEASE_1_1: dict[str, list[Any]] = {
    "_engine.pricing.enumeration": [Enumeration],
    "_engine.pricing.grids": [Shape],
    "_engine.pricing.known": [KnownEnumeration],
    "_engine.pricing.tabulate": [LineTable, TabulatedBet],
    "_table.saved_bets": [Answers],
}
# Private classes that now have another name, by their module and name in release 1.0.0.
_RENAMED = {
    ("_studies.counting.figures", "Tallied"): SumsByCount,
    ("_studies.counting.study", "_Answers"): WhatIfs,
}


def publish(public: Mapping[str, Any]) -> None:
    """Make the package the home of its public names, and keep their old addresses working."""
    for value in public.values():
        if inspect.isclass(value) or inspect.isfunction(value):
            _adopt(value)
    for path, contents in (*_RELEASE_1_0.items(), *_RELEASE_1_1.items()):
        module = _module(f"{PACKAGE}.{path}")
        for each in contents:
            value = public[each] if isinstance(each, str) else each
            setattr(module, value.__name__, value)
    for (path, name), value in _RENAMED.items():
        setattr(_module(f"{PACKAGE}.{path}"), name, value)


def _adopt(value: Any) -> None:
    """Methods too, or doctest would take them for another module's and pass over them."""
    for member in vars(value).values():
        method = getattr(member, "__func__", member)
        if inspect.isfunction(method) and method.__module__ == value.__module__:
            method.__module__ = PACKAGE
    value.__module__ = PACKAGE


def _module(name: str) -> ModuleType:
    """Importing `name` imports the package first, and then finds it among the loaded modules."""
    if name not in sys.modules:
        _module(name.rpartition(".")[0])
        sys.modules[name] = ModuleType(name)
    return sys.modules[name]
