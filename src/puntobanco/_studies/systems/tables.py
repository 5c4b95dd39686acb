"""Sessions as tables, for the command and for notebooks."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..._display.runs import run_heading
from ..._engine.running.estimate import in_percent
from ..._game.choosers import ByCount, ByFunction, Chooser
from ..._game.money import written
from ..._game.session import Session, SessionResult
from ..._support.documents import GAP, Block, Paragraph, TextTable, side_by_side, table
from .result import SessionStudy, SystemResult

MEANS = ("mean_rounds", "mean_staked", "mean_profit", "mean_drawdown")
QUANTILE_TITLES = {"final_bankroll": "Final bankroll", "length": "Rounds", "drawdown": "Drawdown"}
_CHANCES = {
    "ruin": "Ruin",
    "goal": "Goal",
    "stop-loss": "Stop loss",
    "table-max": "Stopped by maximum",
    "idle": "Gave up waiting",
}
_ABREAST = 3  # systems in one table
_LINE = 100  # characters


def session_study_blocks(study: SessionStudy) -> Iterator[Block]:
    yield from run_heading(study, f"{study.sessions:,} sessions")
    yield from _describe(study.session, {name: s.chooser for name, s in study._strategies.items()})
    names, endings = list(study.systems), _endings(study)
    for group in (names[at : at + _ABREAST] for at in range(0, len(names), _ABREAST)):
        columns = {n: _column(study.systems[n], endings, _paired(study, n)) for n in group}
        yield side_by_side("", columns)
    if any(isinstance(s.chooser.rule, ByCount | ByFunction) for s in study._strategies.values()):
        yield GAP
        yield Paragraph("The house edge is off the top of a fresh shoe.")
        yield Paragraph("On the rounds that were chosen, the edge is the loss per unit staked.")
    for name, result in study.systems.items():
        yield _quantiles(f"Quantiles for {name}", result)


def system_blocks(result: SystemResult) -> Iterator[Block]:
    endings = {"ruin", *(key for key, chance in result.endings.items() if chance.value)}
    yield side_by_side("", {"": _column(result, endings, {})})
    yield _quantiles("Quantiles", result)


def backtest_blocks(
    results: Mapping[str, SessionResult], session: Session, choosers: Mapping[str, Chooser[Any]]
) -> Iterator[Block]:
    yield from _describe(session, choosers)
    yield Paragraph("One session is one draw of luck: it says nothing about the next.")
    yield _sessions(results)


def _describe(session: Session, choosers: Mapping[str, Chooser[Any]]) -> Iterator[Paragraph]:
    ways = {name: str(chooser) for name, chooser in choosers.items()}
    first, *others = dict.fromkeys(ways.values())
    if not others and len(line := f"On {first}: {session}.") <= _LINE:
        yield Paragraph(line)
        return
    yield Paragraph(f"{str(session).capitalize()}.")
    if not others:
        yield Paragraph(f"On {first}.")
    else:
        yield from (Paragraph(f"{name} is on {way}.") for name, way in ways.items())


def _endings(study: SessionStudy) -> set[str]:
    """Those that the session's limits allow, and any others that happened."""
    session = study.session
    possible = {
        "ruin": True,
        "goal": session.goal,
        "stop-loss": session.stop_loss,
        "table-max": session.table_max and session.overrun == "stop",
    }
    return {
        key
        for result in study.systems.values()
        for key, chance in result.endings.items()
        if possible.get(key) or chance.value
    }


def _paired(study: SessionStudy, name: str) -> dict[str, object]:
    first, *others = study.systems
    if not others:
        return {}
    return {f"Profit over {first}": "" if name == first else study.difference(name, first)}


def _column(
    result: SystemResult, endings: set[str], paired: dict[str, object]
) -> dict[str, object]:
    return {
        **{label: in_percent(result.endings[k]) for k, label in _CHANCES.items() if k in endings},
        "Ending ahead": in_percent(result.ahead_probability),
        "Rounds bet": in_percent(result.bet_frequency),
        **{key.replace("_", " ").capitalize(): getattr(result, key) for key in MEANS},
        **paired,
        "Loss per unit staked": in_percent(result.loss_per_unit_staked),
        "Fresh-shoe house edge": f"{result.house_edge:.4%}",
    }


def _quantiles(title: str, result: SystemResult) -> TextTable:
    rows = (
        [f"{share:.0%}", *(getattr(result, key)[share] for key in QUANTILE_TITLES)]
        for share in result.length
    )
    return table(title, ["", *QUANTILE_TITLES.values()], rows)


def _sessions(results: Mapping[str, SessionResult]) -> TextTable:
    headers = ["System", "Ending", "Rounds", "Bet", "Staked", "Profit", "Drawdown"]
    rows = (
        [
            name,
            each.ending or "end of log",
            each.rounds,
            each.rounds_bet,
            *map(written, (each.staked, each.profit, each.drawdown)),
        ]
        for name, each in results.items()
    )
    return table("", headers, rows, left=2)
