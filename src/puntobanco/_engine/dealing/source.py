"""The one source of every study's shoes, and the tables of rules that it gives a kernel."""

import functools
import itertools
import struct
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from ..._core import rounds
from ..._core.dealer import END_OF_STEPS, IDEAL_STEP, Dealer, Setup
from ..._game import rules, stream
from ..._game.cards import DECK, PIPS
from ..._game.composition import COARSER, starting_counts
from ..._game.procedure import (
    TEN_BURNS,
    Procedure,
    cut_line,
    largest_burn,
    most_rounds,
    new_decks,
    pack_procedure,
    row_size,
)
from ..._game.shuffles import STEP_NAMES, STRIP_PACKET, parse_steps
from ..._support.packing import Json
from .. import outcomes
from ..arrays import Bytes, Indices, index_array
from ..kernels import chosen_kernel

_SHORTEST_ROW = 16  # cards: a kernel copies rows in tiles of so many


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


def _cards_reached(procedure: Procedure) -> int:
    """All the cards that rounds can reach, rounded up to an even number."""
    return (last_start(procedure) + 7) // 2 * 2


@functools.lru_cache(maxsize=256)
def cards_drawn(procedure: Procedure) -> int:
    """The length of a row with all the cards that rounds can reach, as a kernel takes it."""
    return max(_cards_reached(procedure), _SHORTEST_ROW)


def _shuffling(counts: list[int], cards: int, *, continuous: bool = False) -> dict[str, Any]:
    """For a kernel, a pool with these counts by kind, from which so many cards are drawn."""
    bounds = list(itertools.accumulate(counts))
    return {
        "key": [0] * 8,
        "size": bounds[-1],
        "kinds": len(counts),
        "cards": cards + cards % 2,
        "continuous": continuous,
        "bounds": bounds + [0] * (DECK - len(counts)),
    }


def _coded_steps(steps: str | None) -> bytes:
    """For the core, two bytes a step: its kind and its parameter."""
    if steps is None:
        return bytes([IDEAL_STEP, 0, END_OF_STEPS, 0])
    coded = [
        bytes([STEP_NAMES.index(step.name), step.shelves or STRIP_PACKET]) * step.times
        for step in parse_steps(steps)
    ]
    return b"".join([*coded, bytes([END_OF_STEPS, 0])])


def shuffle_in_place(packs: Bytes, steps: str | None, seed: int, indices: Indices) -> None:
    """Shuffle each row of card bytes by the steps, or ideally. The rows may hold any cards."""
    size = packs.shape[1]
    setup = Setup(_shuffling([size], size), *_dealing(Procedure(), DECK), 0, _coded_steps(steps))
    rounds.shuffle_packs(Dealer(chosen_kernel(), setup, _key(seed)), indices, packs)


def _key(seed: int) -> tuple[int, ...]:
    return struct.unpack("<8I", stream.key(seed))


@functools.lru_cache(maxsize=256)
def _setup(procedure: Procedure, kinds: int, whole_shoe: bool) -> Setup:
    cards = row_size(procedure) if whole_shoe else _cards_reached(procedure)
    kind_of = COARSER[DECK, kinds]
    pack = bytes(kind_of[card] for card in new_decks(procedure.decks, procedure.remove))
    counts = [pack.count(kind) for kind in range(kinds)]
    shuffling = _shuffling(counts, cards, continuous=procedure.continuous)
    steps = b"" if procedure.shuffle is None else _coded_steps(procedure.shuffle)
    return Setup(shuffling, *_dealing(procedure, kinds), procedure.decks, steps, pack)


def _dealing(procedure: Procedure, kinds: int) -> tuple[dict[str, Any], dict[str, int], bytes]:
    """For a kernel: the tableau, the burn and the cut, and the size of a round by its outcome."""
    face_down = procedure.burn if isinstance(procedure.burn, int) else 0
    return (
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
        if self.procedure.remove:
            starting_counts(self.procedure, kinds)  # raises if a suit would have to be invented
        return Dealer(chosen_kernel(), _setup(self.procedure, kinds, whole_shoe), _key(self.seed))

    def dealer_of_given_cards(self, kinds: int) -> Dealer:
        """A dealer that will not shuffle, and so need not know which cards were removed."""
        return Dealer(chosen_kernel(), _setup(self.procedure, kinds, False), _key(0))

    def shoes(self, indices: range) -> Bytes:
        """Whole shoes as rows of card bytes, as `deal` takes them. A continuous shuffler's row ends
        in zeros, after its last round."""
        size = row_size(self.procedure)
        rows = np.empty((len(indices), max(size, _SHORTEST_ROW)), np.uint8)
        rounds.shuffle(self.dealer(whole_shoe=True), index_array(indices), rows)
        return rows[:, :size]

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
