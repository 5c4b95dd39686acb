"""What `puntobanco system` prints."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from .._engine.running.estimate import Estimate
from .._game.choosers import Chooser, bet_names
from .._game.money import written
from .._game.session import Session, SessionResult, session_settings
from .._studies.systems.result import SessionStudy, SystemResult
from .output import Json, estimates, percent, say, show_json, show_table
from .running import run_json, show_heading, show_result


def _describe(session: Session, choosers: Mapping[str, Chooser[Any]]) -> list[str]:
    ways = {name: str(chooser) for name, chooser in choosers.items()}
    if len(set(ways.values())) == 1:
        return [f"On {ways.popitem()[1]}: {session}."]
    return [
        f"{str(session).capitalize()}.",
        *(f"{name} is on {way}." for name, way in ways.items()),
    ]


_CHANCES = {
    "ruin": "Ruin",
    "goal": "Goal",
    "stop-loss": "Stop loss",
    "table-max": "Stopped by maximum",
    "idle": "Gave up waiting",
}
_MEANS = ("mean_rounds", "mean_staked", "mean_profit", "mean_drawdown")
_QUANTILES = {"final_bankroll": "Final bankroll", "length": "Rounds", "drawdown": "Drawdown"}


@show_result.register(SessionStudy)
def show(study: SessionStudy, *, as_json: bool) -> None:
    if as_json:
        show_json(_json(study))
        return
    show_heading(study, f"{study.sessions:,} sessions")
    say(*_describe(study.session, {name: s.chooser for name, s in study._strategies.items()}))
    names = list(study.systems)
    for group in (names[at : at + 3] for at in range(0, len(names), 3)):
        columns = [_column(study, name) for name in group]
        show_table(
            "", ["", *group], [[label, *(c[label] for c in columns)] for label in columns[0]]
        )
    for name, result in study.systems.items():
        rows = [
            [f"{share:.0%}", *(getattr(result, key)[share] for key in _QUANTILES)]
            for share in result.length
        ]
        show_table(f"Quantiles for {name}", ["", *_QUANTILES.values()], rows)


def _column(study: SessionStudy, name: str) -> dict[str, object]:
    result, session, first = study.systems[name], study.session, next(iter(study.systems))
    paired = {f"Profit over {first}": "" if name == first else study.difference(name, first)}
    possible = {
        "ruin": True,
        "goal": session.goal,
        "stop-loss": session.stop_loss,
        "table-max": session.table_max and session.overrun == "stop",
        "idle": False,
    }
    return {
        **{
            label: percent(result.endings[key])
            for key, label in _CHANCES.items()
            if possible[key] or any(other.endings[key].value for other in study.systems.values())
        },
        "Ending ahead": percent(result.ahead_probability),
        "Rounds bet": percent(result.bet_frequency),
        **{key.replace("_", " ").capitalize(): getattr(result, key) for key in _MEANS},
        **(paired if len(study.systems) > 1 else {}),
        "Loss per unit staked": percent(result.loss_per_unit_staked),
        "House edge": f"{result.house_edge:.4%}",
    }


def _result_json(result: SystemResult, difference: Estimate) -> Json:
    figures: dict[str, Estimate] = {
        **{
            f"{key.replace('-', '_')}_probability": chance for key, chance in result.endings.items()
        },
        **{
            key: getattr(result, key)
            for key in ("ahead_probability", "bet_frequency", *_MEANS, "loss_per_unit_staked")
        },
    }
    return {
        **estimates(**figures, profit_difference=difference),
        "house_edge": result.house_edge,
        "quantiles": {
            key: [
                {"share": share, **asdict(found)} for share, found in getattr(result, key).items()
            ]
            for key in _QUANTILES
        },
    }


def _json(study: SessionStudy) -> Json:
    first = next(iter(study.systems))
    each = {
        name: _result_json(result, study.difference(name, first))
        | {"chooser": str(study._strategies[name].chooser)}
        for name, result in study.systems.items()
    }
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


def show_backtest(
    results: Mapping[str, SessionResult],
    session: Session,
    choosers: Mapping[str, Chooser[Any]],
    *,
    as_json: bool,
) -> None:
    figures = {
        name: {
            "ending": result.ending,
            "rounds": result.rounds,
            "rounds_bet": result.rounds_bet,
            **{key: written(getattr(result, key)) for key in ("staked", "profit", "drawdown")},
        }
        for name, result in results.items()
    }
    if as_json:
        show_json(
            {
                "study": "backtest",
                "session": session_settings(session),
                "bets": bet_names(choosers.values()),
                "systems": figures,
            }
        )
        return
    say(
        *_describe(session, choosers),
        "One session is one draw of luck: it says nothing about the next.",
    )
    rows = [
        [name, *("end of log" if v is None else v for v in row.values())]
        for name, row in figures.items()
    ]
    show_table(
        "", ["System", "Ending", "Rounds", "Bet", "Staked", "Profit", "Drawdown"], rows, left=2
    )
