"""What `puntobanco system` prints."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from .._engine.running.estimate import Estimate
from .._game.money import written
from .._game.session import Session, SessionResult, session_settings
from .._studies.systems.study import SessionStudy, SystemResult
from .output import Json, estimates, percent, say, show_json, show_table
from .running import run_json, show_heading, show_result


def _describe(session: Session, bets: Sequence[str]) -> str:
    first, second = bets
    on = first if first == second else f"{first} after a Banker win and {second} after a Player win"
    return f"On {on}: {session}."


_CHANCES = {
    "ruin": "Ruin",
    "goal": "Goal",
    "stop-loss": "Stop loss",
    "table-max": "Stopped by maximum",
}
_MEANS = ("mean_rounds", "mean_staked", "mean_profit", "mean_drawdown")
_QUANTILES = {"final_bankroll": "Final bankroll", "length": "Rounds", "drawdown": "Drawdown"}


@show_result.register(SessionStudy)
def show(study: SessionStudy, *, as_json: bool) -> None:
    if as_json:
        show_json(_json(study))
        return
    show_heading(study, f"{study.sessions:,} sessions")
    say(_describe(study.session, study.bets))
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
        "session": session_settings(study.session),
        "bets": study.bets,
        "system": first,
        **each[first],
        "systems": each,
    }


def show_backtest(
    results: Mapping[str, SessionResult], session: Session, bets: Sequence[str], *, as_json: bool
) -> None:
    figures = {
        name: {
            "ending": result.ending,
            "rounds": result.rounds,
            **{key: written(getattr(result, key)) for key in ("staked", "profit", "drawdown")},
        }
        for name, result in results.items()
    }
    if as_json:
        show_json(
            {
                "study": "backtest",
                "session": session_settings(session),
                "bets": bets,
                "systems": figures,
            }
        )
        return
    say(
        _describe(session, bets), "One session is one draw of luck: it says nothing about the next."
    )
    rows = [
        [name, *("end of log" if v is None else v for v in row.values())]
        for name, row in figures.items()
    ]
    show_table("", ["System", "Ending", "Rounds", "Staked", "Profit", "Drawdown"], rows, left=2)
