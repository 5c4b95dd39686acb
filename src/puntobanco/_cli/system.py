"""`puntobanco system`."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer

from .._files.system_file import load_systems
from .._game.bets import Bet
from .._game.catalogue import find_bet
from .._game.checks import one_of
from .._game.money import written
from .._game.procedure import Procedure
from .._game.session import CHASES, Session, SessionResult, play_session
from .._game.systems import System, find_system, systems
from .._plots.canvas import check_picture, save
from .._plots.sessions import draw_sessions
from .._studies.estimate import Estimate
from .._studies.sessions.study import SessionStudy, SystemResult, session_rounds, simulate_sessions
from .bet_options import BetOptions
from .options import AsJson, Overwrite, Plot, option, procedure_options, whole_option, with_options
from .output import Json, estimates, percent, say, show_json, show_table
from .running import RunOptions, run_and_show, run_json, show_heading

PATHS, PATH_ROUNDS = 30, 2000  # what a picture shows


def _amount(help: str) -> Any:
    return option("AMOUNT", help, panel="Session")


def session_options(
    bankroll: Annotated[str, _amount("The money to start with.")] = "100",
    unit: Annotated[str, _amount("Stakes are whole numbers of this.")] = "1",
    table_max: Annotated[str | None, _amount("The largest stake.")] = None,
    goal: Annotated[str | None, _amount("Stop once this much is won, beyond the bankroll.")] = None,
    stop_loss: Annotated[str | None, _amount("Stop once this much is lost.")] = None,
    session_rounds: Annotated[
        int | None, whole_option("Stop after N rounds.", panel="Session")
    ] = None,
    overrun: Annotated[
        str,
        option("cap|reset|stop", "When a stake is over the bankroll or maximum.", panel="Session"),
    ] = "cap",
) -> Session:
    rule: Any = overrun
    return Session(
        bankroll=bankroll,
        unit=unit,
        table_max=table_max,
        goal=goal,
        stop_loss=stop_loss,
        rounds=session_rounds,
        overrun=rule,
    )


@with_options(
    session=session_options, choice=BetOptions, procedure=procedure_options, run=RunOptions
)
def command(
    *,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME...", help=f"{', '.join(systems)}, or all.")
    ] = None,
    file: Annotated[Path | None, option("FILE", "A TOML file of your own.", "--systems")] = None,
    sessions: Annotated[int, whole_option("How many sessions to play.")] = 100_000,
    plot: Plot = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
    session: Session,
    choice: BetOptions,
    procedure: Procedure,
    run: RunOptions,
) -> None:
    """Test betting systems on the same shoes. --bet also takes follow and oppose."""
    chosen, bets = _systems(names or [], file), _bets(choice)
    if plot:
        check_picture(plot, overwrite=overwrite)

    def finish(study: SessionStudy) -> None:
        show(study, as_json=as_json)
        if plot and not study.partial:
            save(draw_sessions(study, _paths(study, chosen, bets)), plot, overwrite=overwrite)

    study = functools.partial(
        simulate_sessions, chosen, session=session, bet=bets, sessions=sessions, procedure=procedure
    )
    run_and_show(study, run, finish)


def _systems(names: list[str], file: Path | None) -> list[System]:
    own = load_systems(file) if file else {}
    known = {**systems, **own}
    if not names and not own:
        raise ValueError(f"name a system: {', '.join(systems)}")
    if names == ["all"] and "all" not in known:
        return list(known.values())
    return [find_system(name, known) for name in dict.fromkeys(names or own)]


def _bets(choice: BetOptions) -> tuple[Bet, Bet]:
    known, own = choice.read()
    name, *others = choice.bet or own or ["banker"]
    if others:
        raise ValueError("a session has one bet; name it with one --bet")
    name = one_of("bet", name, [*known, *CHASES])
    first, second = (name, name) if name in known else CHASES[name]
    return find_bet(first, known), find_bet(second, known)


def _paths(
    study: SessionStudy, chosen: Sequence[System], bets: tuple[Bet, Bet]
) -> dict[str, list[SessionResult]]:
    indices = range(study.start, study.start + min(study.sessions, PATHS))
    length = min(study.session.rounds or PATH_ROUNDS, PATH_ROUNDS)
    dealt = [
        list(itertools.islice(session_rounds(study.seed, i, study.procedure), length))
        for i in indices
    ]
    return {
        system.name: [
            play_session(system, study.session, bets, rounds, Bet.line_for) for rounds in dealt
        ]
        for system in chosen
    }


def describe(session: Session, bets: Sequence[str]) -> str:
    first, second = bets
    on = first if first == second else f"{first} after a Banker win and {second} after a Player win"
    return (
        f"On {on}: {repr(session).removeprefix('<Session: ').removesuffix('>').replace('_', ' ')}."
    )


_CHANCES = {
    "ruin": "Ruin",
    "goal": "Goal",
    "stop-loss": "Stop loss",
    "table-max": "Stopped by maximum",
}
_MEANS = ("mean_rounds", "mean_staked", "mean_profit", "mean_drawdown")
_QUANTILES = {"final_bankroll": "Final bankroll", "length": "Rounds", "drawdown": "Drawdown"}


def show(study: SessionStudy, *, as_json: bool) -> None:
    if as_json:
        show_json(_json(study))
        return
    show_heading(study, f"{study.sessions:,} sessions")
    say(describe(study.session, study.bets))
    names = list(study.systems)
    for group in (names[at : at + 3] for at in range(0, len(names), 3)):
        columns = [_column(study.systems[name], study.session) for name in group]
        show_table(
            "", ["", *group], [[label, *(c[label] for c in columns)] for label in columns[0]]
        )
    for name, result in study.systems.items():
        rows = [
            [f"{share:.0%}", *(getattr(result, key)[share] for key in _QUANTILES)]
            for share in result.length
        ]
        show_table(f"Quantiles for {name}", ["", *_QUANTILES.values()], rows)


def _column(result: SystemResult, session: Session) -> dict[str, object]:
    possible = {
        "ruin": True,
        "goal": session.goal,
        "stop-loss": session.stop_loss,
        "table-max": session.table_max and session.overrun == "stop",
    }
    return {
        **{label: percent(result.endings[key]) for key, label in _CHANCES.items() if possible[key]},
        "Ending ahead": percent(result.ahead_probability),
        **{name.replace("_", " ").capitalize(): getattr(result, name) for name in _MEANS},
        "Loss per unit staked": percent(result.loss_per_unit_staked),
        "House edge": f"{result.house_edge:.4%}",
    }


def session_json(session: Session) -> Json:
    return {k: written(v) if isinstance(v, Fraction) else v for k, v in asdict(session).items()}


def _result_json(result: SystemResult) -> Json:
    figures: dict[str, Estimate] = {
        **{
            f"{key.replace('-', '_')}_probability": chance for key, chance in result.endings.items()
        },
        **{
            key: getattr(result, key)
            for key in ("ahead_probability", *_MEANS, "loss_per_unit_staked")
        },
    }
    return {
        **estimates(**figures),
        "house_edge": result.house_edge,
        "quantiles": {
            key: [
                {"share": share, **asdict(found)} for share, found in getattr(result, key).items()
            ]
            for key in _QUANTILES
        },
    }


def _json(study: SessionStudy) -> Json:
    each = {name: _result_json(result) for name, result in study.systems.items()}
    first = next(iter(each))
    return {
        "study": "system",
        "sessions": study.sessions,
        **run_json(study),
        "session": session_json(study.session),
        "bets": study.bets,
        "system": first,
        **each[first],
        "systems": each,
    }
