"""Studies of betting systems, and back-tests, as JSON and as rows."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from ...._display.runs import estimates_json, run_json
from ...._engine.running.estimate import Estimate
from ...._game.choosers import Chooser, bet_names
from ...._game.money import written
from ...._game.session import Session, SessionResult, session_settings
from ...._support.display import flat, json_of, rows_of
from ...._support.packing import Json
from ..result import SessionStudy, SystemResult

MEANS = ("mean_rounds", "mean_staked", "mean_profit", "mean_drawdown")
QUANTILES = ("final_bankroll", "length", "drawdown")
_MONEY = ("staked", "profit", "drawdown")


def _result_json(result: SystemResult, **comparison: Estimate) -> Json:
    chances = {f"{key.replace('-', '_')}_probability": p for key, p in result.endings.items()}
    keys = ("ahead_probability", "bet_frequency", *MEANS, "loss_per_unit_staked")
    figures = {key: getattr(result, key) for key in keys}
    return {
        **estimates_json(**chances, **figures, **comparison),
        "house_edge": result.house_edge,
        "quantiles": {
            key: [
                {"share": share, **asdict(found)} for share, found in getattr(result, key).items()
            ]
            for key in QUANTILES
        },
    }


def _systems_json(study: SessionStudy) -> dict[str, Json]:
    first = next(iter(study.systems))
    return {
        name: _result_json(result, profit_difference=study.difference(name, first))
        | {"chooser": str(study._strategies[name].chooser)}
        for name, result in study.systems.items()
    }


@json_of.register
def _study_json(study: SessionStudy) -> Json:
    first, each = next(iter(study.systems)), _systems_json(study)
    return {
        "study": "system",
        "sessions": study.sessions,
        **run_json(study),
        "session": session_settings(study.session),
        "bets": study.bets,
        "system": first,
        **each[first],
        "systems": each,
    }


@rows_of.register
def _study_rows(study: SessionStudy) -> Iterator[Json]:
    for name, figures in _systems_json(study).items():
        yield {"system": name, "sessions": study.sessions, **flat(figures)}


@rows_of.register
def _system_rows(result: SystemResult) -> Iterator[Json]:
    yield flat(_result_json(result))


class Backtests(NamedTuple):
    """Several systems' back-tests on the same rounds. Results and choosers are by system's name."""

    results: Mapping[str, SessionResult]
    session: Session
    choosers: Mapping[str, Chooser[Any]]
    source: str  # what the rounds came from: "log" or "results"


def backtest_figures(result: SessionResult) -> Json:
    """In the order of the table's columns."""
    money = {key: written(getattr(result, key)) for key in _MONEY}
    return {
        "ending": result.ending,
        "rounds": result.rounds,
        "rounds_bet": result.rounds_bet,
        **money,
    }


@json_of.register
def _backtest_json(backtests: Backtests) -> Json:
    return {
        "study": "backtest",
        "session": session_settings(backtests.session),
        "bets": bet_names(backtests.choosers.values()),
        "systems": {name: backtest_figures(each) for name, each in backtests.results.items()},
    }


@rows_of.register
def _session_rows(result: SessionResult) -> Iterator[Json]:
    """Money is a number, to work with, and also exact text, as in `profit` and `profit_exact`."""
    figures = backtest_figures(result)
    numbers = {key: float(getattr(result, key)) for key in _MONEY}
    yield figures | numbers | {f"{key}_exact": figures[key] for key in _MONEY}
