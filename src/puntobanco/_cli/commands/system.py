"""`puntobanco system`."""

import functools
import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from ..._game.choosers import ByCount
from ..._game.procedure import Procedure
from ..._game.roads import parse_results
from ..._game.session import Session, SessionResult, session_settings
from ..._game.systems import System, systems
from ..._studies.systems.backtest import backtest, backtests
from ..._studies.systems.display.records import Backtests
from ..._studies.systems.result import SessionStudy
from ..._studies.systems.study import simulate_sessions
from ..._support.checks import about, shown
from ..bet_options import BetOptions
from ..chooser_options import ChooserOptions
from ..log_options import LogOptions
from ..near_misses import are_results, unless_a_file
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
from ..output import say, show_result
from ..running import PictureOptions, RunOptions, run_and_show
from ..system_options import SystemOptions

PANEL = Panel.STUDIES
SESSIONS = 100_000
EVENING_ROUNDS = 200  # about three hours, at 70 rounds an hour


def _amount(help: str) -> Any:
    return amount_option(help, "Session")


def session_options(
    bankroll: Annotated[str, _amount("The money to start with.")] = "100",
    unit: Annotated[str, _amount("Stakes are whole numbers of this.")] = "1",
    table_max: Annotated[str | None, _amount("The largest stake.")] = None,
    goal: Annotated[str | None, _amount("Stop once this much is won, beyond the bankroll.")] = None,
    stop_loss: Annotated[str | None, _amount("Stop once this much is lost.")] = None,
    hard_stop: Annotated[
        bool,
        typer.Option(
            "--hard-stop",
            help="Make no stake that could lose more than --stop-loss allows.",
            rich_help_panel="Session",
        ),
    ] = False,
    session_rounds: Annotated[
        int | None,
        whole_option(
            f"Stop after N rounds. With no --goal, the default is {EVENING_ROUNDS}.",
            panel="Session",
        ),
    ] = None,
    overrun: Annotated[
        str,
        option("cap|reset|stop", "What to do with a stake that is too large.", panel="Session"),
    ] = "cap",
) -> Session:
    rule: Any = overrun
    return Session(
        bankroll=bankroll,
        unit=unit,
        table_max=table_max,
        goal=goal,
        stop_loss=stop_loss,
        hard_stop=hard_stop,
        rounds=session_rounds,
        overrun=rule,
    )


@with_options(
    session=session_options,
    own=SystemOptions,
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
    sessions: Annotated[int, whole_option("How many sessions to play.")] = SESSIONS,
    results: Annotated[
        str | None, option("BBPTP", "Or play one session on these results, oldest first.")
    ] = None,
    log: Annotated[Path | None, option("FILE", "Or play one session on this log.")] = None,
    as_json: AsJson = False,
    session: Session,
    own: SystemOptions,
    reader: LogOptions,
    choosing: ChooserOptions,
    choice: BetOptions,
    procedure: Procedure,
    run: RunOptions,
    picture: PictureOptions,
) -> None:
    """Test betting systems on the same shoes.

    --bet also takes follow, oppose, big-eye, small-road and cockroach.

    For several bets at once, repeat it: --bet banker=10 --bet tie.
    """
    chosen, chooser = own.read(names or [], choice), choosing.read(choice)
    if all(system._chooser for system in chosen):
        refuse_unused("when each system has its own chooser", choosing, bet=choice.bet)
    chosen = [system._with(system._chooser or chooser, system.name) for system in chosen]
    if log is None:
        refuse_unused("without --log", reader)
    if results is not None:
        refuse_unused(
            "with --results", run, procedure, log=log is not None, sessions=sessions != SESSIONS
        )
        played, source = _on_results(chosen, results, session), "results"
    elif log is not None:
        refuse_unused("with --log", run, sessions=sessions != SESSIONS)
        played, source = _on_log(chosen, log, session, reader, procedure, picture), "log"
    else:
        _simulate(chosen, session, sessions, procedure, run, picture, as_json=as_json)
        return
    choosers = {system.name: system._chooser or chooser for system in chosen}
    with picture.drawn_after(played):
        show_result(Backtests(played, session, choosers, source), as_json=as_json)


def _simulate(
    chosen: list[System],
    session: Session,
    sessions: int,
    procedure: Procedure,
    run: RunOptions,
    picture: PictureOptions,
    *,
    as_json: bool,
) -> None:
    is_an_evening = session.goal is None and session.rounds is None
    if is_an_evening:
        settings: dict[str, Any] = session_settings(session) | {"rounds": EVENING_ROUNDS}
        session = Session(**settings)

    def show(result: SessionStudy) -> None:
        if is_an_evening and not as_json:
            say(
                f"Assuming an evening's play: up to {EVENING_ROUNDS} rounds a session, "
                "or about three hours.",
                "To change the session, give --session-rounds, --goal, --bankroll or --unit.",
                "",
            )
        show_result(result, as_json=as_json)

    study = functools.partial(
        simulate_sessions, chosen, session=session, sessions=sessions, procedure=procedure
    )
    run_and_show(study, run, show, picture)


def _on_results(chosen: list[System], results: str, session: Session) -> dict[str, SessionResult]:
    with unless_a_file([results], "results such as BBPTP", "--log"), about("--results"):
        winners = parse_results(results)
    if not winners:
        raise ValueError("--results is empty; give who won each round, as in --results BBPTP")
    if _has_ramp(chosen):
        raise ValueError("a ramp counts cards, and --results has none; give a --log that has them")
    return {system.name: backtest(system, winners, session=session) for system in chosen}


def _on_log(
    chosen: list[System],
    log: Path,
    session: Session,
    reader: LogOptions,
    procedure: Procedure,
    picture: PictureOptions,
) -> dict[str, SessionResult]:
    if are_results(str(log)) and not os.path.exists(log):  # noqa: PTH110 (it may be too long a name)
        raise ValueError(
            f"there is no file {shown(str(log))}; if those are results, give them as --results"
        )
    if has_ramp := _has_ramp(chosen):
        _check_log_can_be_counted(procedure)
    decks = procedure.decks if has_ramp and procedure.decks != Procedure().decks else None
    # A ramp needs the log's number of decks. No other option of the procedure applies.
    refuse_unused("with --log", replace(procedure, decks=Procedure().decks) if decks else procedure)
    opened = reader.read_rounds(log, overwrite=picture.overwrite)
    recorded = opened.rounds(decks) if has_ramp else opened
    return backtests(chosen, recorded, session, keep_paths=bool(picture.plot))


def _has_ramp(chosen: list[System]) -> bool:
    return any(each._chooser and isinstance(each._chooser.rule, ByCount) for each in chosen)


def _check_log_can_be_counted(procedure: Procedure) -> None:
    if procedure.continuous:
        raise ValueError(
            "a ramp has nothing to count with --continuous, since the cards go back in after each "
            "round; back-test the bet without --ramp and --continuous"
        )
    if procedure.remove:
        raise ValueError("--remove does not work with --log: a ramp counts a log from whole decks")
