"""What `puntobanco system` prints."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from .._display.runs import estimates_json, run_json
from .._engine.running.estimate import Estimate
from .._game.choosers import Chooser, bet_names
from .._game.money import written
from .._game.session import Session, SessionResult, session_settings
from .._studies.systems.result import SessionStudy, SystemResult
from .._studies.systems.tables import MEANS, QUANTILE_TITLES, backtest_blocks, session_study_blocks
from .output import Json, show_blocks, show_json
from .running import show_result


@show_result.register(SessionStudy)
def show(study: SessionStudy, *, as_json: bool) -> None:
    if as_json:
        show_json(_json(study))
        return
    show_blocks(session_study_blocks(study))


def _result_json(result: SystemResult, difference: Estimate) -> Json:
    figures: dict[str, Estimate] = {
        **{
            f"{key.replace('-', '_')}_probability": chance for key, chance in result.endings.items()
        },
        **{
            key: getattr(result, key)
            for key in ("ahead_probability", "bet_frequency", *MEANS, "loss_per_unit_staked")
        },
    }
    return {
        **estimates_json(**figures, profit_difference=difference),
        "house_edge": result.house_edge,
        "quantiles": {
            key: [
                {"share": share, **asdict(found)} for share, found in getattr(result, key).items()
            ]
            for key in QUANTILE_TITLES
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
    show_blocks(backtest_blocks(results, session, choosers))
