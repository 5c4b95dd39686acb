"""Handing the game's rules down to a kernel as tables."""

import functools
import struct
from typing import Any

from ..._core.dealer import Dealer
from ..._game import rules, stream
from ..._game.cards import DECK, PIPS
from ..._game.procedure import TEN_BURNS, Procedure, cut_line, largest_burn, most_rounds, shoe_size
from .. import outcomes
from ..kernels import chosen_kernel


@functools.cache
def _rules() -> dict[str, Any]:
    """The tableau as the lowest total on which each hand stands."""
    totals = range(rules.NATURAL)
    banker_stands = [
        sum(rules.banker_draws(0, total, third) for total in totals) for third in rules.THIRDS
    ]
    return {
        "banker_stands": bytes(banker_stands).ljust(16, b"\0"),
        "player_stands": sum(rules.player_draws(total, 0) for total in totals),
        "natural": rules.NATURAL,
        "pips": PIPS,
    }


def make_dealer(
    procedure: Procedure, *, seed: int = 0, kinds: int = DECK, whole_shoe: bool = False
) -> Dealer:
    """A dealer that tells `kinds` kinds of card apart, and draws only as deep as it must."""
    face_down = procedure.burn if isinstance(procedure.burn, int) else 0
    one_more = procedure.after_cut == "one-more"
    last_start = min(
        cut_line(procedure) + (5 if one_more else 0),
        largest_burn(procedure) + 6 * (most_rounds(procedure) - 1),
    )
    return Dealer(
        chosen_kernel(),
        {
            "key": struct.unpack("<8I", stream.key(seed)),
            "decks": procedure.decks,
            "kinds": kinds,
            "cards": shoe_size(procedure) if whole_shoe else (last_start + 7) // 2 * 2,
        },
        _rules(),
        {
            "kinds": kinds,
            "burn": face_down,
            "ten_burns": 0 if isinstance(procedure.burn, int) else TEN_BURNS,
            "line": cut_line(procedure),
            "one_more": one_more,
            "windows": (last_start - face_down) // 4 + 1,
        },
        most_rounds(procedure),
        outcomes.column("size").tobytes(),
    )
