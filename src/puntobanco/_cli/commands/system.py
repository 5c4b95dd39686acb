"""`puntobanco system`."""

import functools
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ..._game.catalogue import catalogue
from ..._game.choosers import ByCount
from ..._game.procedure import Procedure
from ..._game.session import Session
from ..._game.systems import System, find_system, systems
from ..._studies.systems.backtest import backtests
from ..._studies.systems.display import Backtests
from ..._studies.systems.study import simulate_sessions
from ..._studies.systems.system_file import load_systems
from ..bet_options import BetOptions
from ..chooser_options import ChooserOptions
from ..log_options import LogOptions
from ..options import (
    AsJson,
    Panel,
    amount_option,
    option,
    procedure_options,
    refuse_unused,
    whole_option,
    with_options,
)
from ..output import show_result
from ..running import PictureOptions, RunOptions, run_and_show

PANEL = Panel.STUDIES
SESSIONS = 100_000


def _amount(help: str) -> Any:
    return amount_option(help, "Session")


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
    session=session_options,
    reader=LogOptions,
    choosing=ChooserOptions,
    choice=BetOptions,
    procedure=procedure_options,
    run=RunOptions,
    picture=PictureOptions,
)
def command(
    *,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help=f"{', '.join(systems)}, or all.")
    ] = None,
    file: Annotated[Path | None, option("FILE", "A TOML file of your own.", "--systems")] = None,
    sessions: Annotated[int, whole_option("How many sessions to play.")] = SESSIONS,
    log: Annotated[Path | None, option("FILE", "Or back-test one session on this log.")] = None,
    as_json: AsJson = False,
    session: Session,
    reader: LogOptions,
    choosing: ChooserOptions,
    choice: BetOptions,
    procedure: Procedure,
    run: RunOptions,
    picture: PictureOptions,
) -> None:
    """Test betting systems on the same shoes.

    --bet also takes follow, oppose, big-eye, small-road and cockroach. For several bets at once,
    repeat it, with any units: --bet banker=10 --bet tie.
    """
    chosen, chooser = _systems(names or [], file, choice), choosing.read(choice)
    if all(system._chooser for system in chosen):
        refuse_unused("when each system has its own chooser", choosing, bet=choice.bet)
    chosen = [system._with(system._chooser or chooser, system.name) for system in chosen]
    if log is None:
        refuse_unused("without --log", reader)
    else:
        choosers = {system.name: system._chooser or chooser for system in chosen}
        has_ramp = any(isinstance(chooser.rule, ByCount) for chooser in choosers.values())
        if has_ramp:
            _check_log_can_be_counted(procedure)
        decks = procedure.decks if has_ramp and procedure.decks != Procedure().decks else None
        # A ramp needs the log's number of decks. No other option of the procedure applies.
        unused = replace(procedure, decks=Procedure().decks) if decks else procedure
        refuse_unused("with --log", run, unused, sessions=sessions != SESSIONS)
        opened = reader.read_rounds(log, overwrite=picture.overwrite)
        recorded = opened.rounds(decks) if has_ramp else opened
        results = backtests(chosen, recorded, session, keep_paths=bool(picture.plot))
        with picture.drawn_after(results):
            show_result(Backtests(results, session, choosers), as_json=as_json)
        return

    study = functools.partial(
        simulate_sessions, chosen, session=session, sessions=sessions, procedure=procedure
    )
    run_and_show(study, run, functools.partial(show_result, as_json=as_json), picture)


def _check_log_can_be_counted(procedure: Procedure) -> None:
    if procedure.continuous:
        raise ValueError(
            "a ramp has nothing to count with --continuous, since the cards go back in after each "
            "round; back-test the bet without --ramp and --continuous"
        )
    if procedure.remove:
        raise ValueError("--remove does not work with --log: a ramp counts a log from whole decks")


def _systems(names: list[str], file: Path | None, choice: BetOptions) -> list[System]:
    changed = [bet for bet in choice.read()[0].values() if bet != catalogue.get(bet.name)]
    own = load_systems(file, bets=changed) if file else {}
    known = {**systems, **own}
    if not names and not own:
        raise ValueError(f"name a system: {', '.join(systems)}")
    if names == ["all"] and "all" not in known:
        return list(known.values())
    return [find_system(name, known) for name in dict.fromkeys(names or own)]
