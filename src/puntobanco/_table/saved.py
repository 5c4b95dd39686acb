"""A table as JSON: the saved form, with a version and a checksum, and the view for clients."""

import json
from collections.abc import Sequence
from fractions import Fraction

from .._game.cards import Card
from .._game.money import read_written, stored, written
from .._game.round import play_round, round_json
from .._game.stream import STREAM
from .._support.checks import flag, of_type, shown, whole
from .._support.packing import Json, break_seal, damage, sealed
from .house import check_limits
from .saved_bets import restore_bets, save_bets
from .state import PICKLE_VERSION, TableState, Wagers, bets_of, cost, is_plain, players

FORMAT, FORMAT_VERSION = "puntobanco table", 2
PLAIN_FORMAT_VERSION = 1  # for a table that `is_plain`
VIEW_VERSION = 1
MAX_TEXT = 2**25
DAMAGED = "the saved table is damaged"

_AMOUNTS = ("minimum", "maximum", "chip", "commission_step")


def _house_json(state: TableState) -> Json:
    """The rules of the table, none of which is secret."""
    settings = state["settings"]
    return {
        "procedure": state["procedure"],
        **{name: _text(settings[name]) for name in _AMOUNTS},
        "limits": {name: list(map(_text, pair)) for name, pair in settings["limits"].items()},
        "commission_rounding": settings["commission_rounding"],
    }


def write(state: TableState, **more: Json) -> str:
    """The saved form. `more` adds keys, such as the totals of a game of `puntobanco play`."""
    seats, bets = players(state), bets_of(state)
    places = {bet: place for place, bet in enumerate(bets)}
    text = sealed(
        {
            "format": FORMAT,
            "format_version": PLAIN_FORMAT_VERSION if is_plain(state) else FORMAT_VERSION,
            "stream": STREAM,
            "seed": str(state["settings"]["seed"]),
            "shoe": str(state["settings"]["start"]),
            **({"shoe_seed": str(state["shoe_seed"])} if "shoe_seed" in state else {}),
            **_house_json(state),
            "shown": state["shown"],
            "rounds": state["rounds"],
            "bets": save_bets(bets),
            "only_these_bets": state["settings"]["bets"] is not None,
            "seats": [
                {
                    "name": name,
                    "balance": stored(balance),
                    "wagers": [{"bet": places[bet], "stake": stored(s)} for bet, s in wagers],
                }
                for name, (balance, wagers) in seats.items()
            ],
            **more,
        }
    )
    _check_size(text)
    return text


def opened(text: str | bytes) -> Json:
    """Parse a saved table, and check its format, its version and its checksum."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"{shown(text)} is not text; give what to_json() returned")
    _check_size(text)
    with damage("this is not a whole saved table, since it is not valid JSON"):
        content = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError(f'this is not a saved table: it lacks "format": "{FORMAT}"')
    with damage(DAMAGED):
        version, stream = (whole(key, content[key], 1, 999) for key in ("format_version", "stream"))
        newer = version > FORMAT_VERSION or stream > STREAM
        if not newer:
            break_seal(content)
    if newer:
        raise ValueError(
            f"the saved table has format_version {shown(version)} and stream {shown(stream)}, "
            "and needs a newer puntobanco"
        )
    return content


def read(content: Json) -> TableState:
    """The state that was saved. `Table.__setstate__` checks that a table can reach it."""
    bets = dict(enumerate(restore_bets(content["bets"])))

    def player(seat: Json) -> tuple[Fraction, Wagers]:
        wagers = [(bets[each["bet"]], read_written(each["stake"])) for each in seat["wagers"]]
        return read_written(seat["balance"]) + cost(wagers), wagers

    seats = {seat["name"]: player(seat) for seat in content["seats"]}
    if len(seats) < len(content["seats"]):
        raise ValueError("two seats have one name")
    bankroll, wagers = seats.pop(None)
    state = TableState(
        version=PICKLE_VERSION,
        procedure=content["procedure"],
        settings={
            "bankroll": bankroll,
            "seed": int(content["seed"]),
            "start": int(content["shoe"]),
            **{name: _amount(content[name]) for name in _AMOUNTS},
            "limits": {
                name: check_limits(*map(_amount, pair)) for name, pair in content["limits"].items()
            },
            "commission_rounding": content["commission_rounding"],
            "bets": list(bets.values()) if flag("only", content["only_these_bets"]) else None,
        },
        shown=None if content["shown"] is None else of_type("shown", content["shown"], str),
        rounds=content["rounds"],
        wagers=wagers,
        seats=seats,
    )
    if "shoe_seed" in content:
        state["shoe_seed"] = int(of_type("shoe_seed", content["shoe_seed"], str))
    return state


def _text(amount: Fraction | None) -> str | None:
    return None if amount is None else stored(amount)


def _amount(text: object) -> Fraction | None:
    return None if text is None else read_written(text)


def _check_size(text: str | bytes) -> None:
    if len(text) > MAX_TEXT:
        raise ValueError(f"a saved table may have at most {MAX_TEXT:,} characters")


def view(state: TableState, burn: tuple[Sequence[Card], int | None], viewer: str | None) -> Json:
    """What a client may see of a table. Each key is chosen here, so no secret gets in unasked."""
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
        "format_version": VIEW_VERSION,
        **_house_json(state),
        "bets": offered and {bet.name: bet.title for bet in offered},
        "shoe": str(state["settings"]["start"]),
        "burn": {"shown": list(map(str, burn[0])), "face_down": burn[1]},
        "results": "".join(played.winner.name[0] for played in rounds),
        "rounds": list(map(round_json, rounds)),
        **seats.pop(None),
        "seats": seats,
    }
