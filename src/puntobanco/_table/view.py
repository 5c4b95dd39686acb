"""What a client may see of a table. Each key is chosen here, so no secret gets in by default."""

from .._game.money import written
from .._game.round import play_round, round_json
from .._support.packing import Json
from .saved import house_json
from .state import TableState, players

FORMAT_VERSION = 1


def view(state: TableState, viewer: str | None) -> Json:
    rounds = [play_round(cards) for cards in state["rounds"]]
    offered = state["settings"]["bets"]
    seats = {
        name: {
            "balance": written(balance) if viewer in (None, name) else None,
            "wagers": {bet.name: written(stake) for bet, stake in wagers},
        }
        for name, (balance, wagers) in players(state).items()
    }
    return {
        "format_version": FORMAT_VERSION,
        **house_json(state),
        "bets": offered and {bet.name: bet.title for bet in offered},
        "shoe": str(state["settings"]["start"]),
        "results": "".join(played.winner.name[0] for played in rounds),
        "rounds": list(map(round_json, rounds)),
        **seats.pop(None),
        "seats": seats,
    }
