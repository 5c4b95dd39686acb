"""The one source of every study's shoes, and the tables of rules that it gives a kernel."""

import functools
import struct
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ..._core.dealer import Dealer, Setup
from ..._game import rules, stream
from ..._game.cards import DECK, PIPS
from ..._game.procedure import (
    TEN_BURNS,
    Procedure,
    cut_line,
    largest_burn,
    most_rounds,
    pack_procedure,
    shoe_size,
)
from ..._support.packing import Json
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
        "blocks": bytes(outcomes.BLOCKS),
    }


def last_start(procedure: Procedure) -> int:
    """The most cards that can be gone before a round."""
    by_cut = cut_line(procedure) + (5 if procedure.after_cut == "one-more" else 0)
    return min(by_cut, largest_burn(procedure) + 6 * (most_rounds(procedure) - 1))


@functools.lru_cache(maxsize=256)
def cards_drawn(procedure: Procedure) -> int:
    """The cards that a kernel must shuffle: all that rounds can reach, even, and 16 or more."""
    return max((last_start(procedure) + 7) // 2 * 2, 16)


@functools.lru_cache(maxsize=256)
def _setup(procedure: Procedure, kinds: int, whole_shoe: bool) -> Setup:
    face_down = procedure.burn if isinstance(procedure.burn, int) else 0
    return Setup(
        {
            "key": [0] * 8,
            "decks": procedure.decks,
            "kinds": kinds,
            "cards": shoe_size(procedure) if whole_shoe else cards_drawn(procedure),
        },
        _rules(),
        {
            "kinds": kinds,
            "burn": face_down,
            "ten_burns": 0 if isinstance(procedure.burn, int) else TEN_BURNS,
            "line": cut_line(procedure),
            "one_more": procedure.after_cut == "one-more",
            "max_rounds": most_rounds(procedure),
            "windows": (last_start(procedure) - face_down) // 4 + 1,
        },
        outcomes.byte_column("size").tobytes(),
    )


@dataclass(frozen=True)
class ShoeSource:
    """All that decides which cards shoe number k holds, and which rounds it deals."""

    procedure: Procedure
    seed: int = 0  # unused where the caller gives the cards

    stream: ClassVar[int] = stream.STREAM

    def dealer(self, kinds: int = DECK, *, whole_shoe: bool = False) -> Dealer:
        """A dealer that tells `kinds` kinds of card apart, and draws only as deep as it must."""
        key = struct.unpack("<8I", stream.key(self.seed))
        return Dealer(chosen_kernel(), _setup(self.procedure, kinds, whole_shoe), key)

    def limited_to(self, rounds: int) -> Self:
        """The same shoes, each ended after at most this many rounds."""
        limit = min(rounds, most_rounds(self.procedure))
        return replace(self, procedure=replace(self.procedure, max_rounds=limit))

    def packed(self) -> Json:
        """As JSON. The seed is text, since many readers of JSON would round so large a number."""
        return {"seed": str(self.seed), "procedure": pack_procedure(self.procedure)}

    @classmethod
    def unpack(cls, stored: Json) -> Self:
        return cls(Procedure(**stored["procedure"]), stream.check_seed(int(stored["seed"])))
