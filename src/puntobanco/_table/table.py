"""`Table`: wagers, rounds and exact settlements, one at a time."""

import math
import threading
from collections.abc import Mapping
from dataclasses import asdict
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np

from .._engine.dealing.shoes import shuffle
from .._game.bets import Bet
from .._game.cards import CARDS, DECK, Card, CardsLike, parse_cards, spell
from .._game.catalogue import BetLike, find_bet
from .._game.composition import Composition
from .._game.money import Number, common_scale, exact, positive, written
from .._game.procedure import FIRST_CARD, Procedure, burned, check_procedure, is_last_round
from .._game.round import Round, deal_round, play_round
from .._game.rules import Winner
from .._game.settlement import ROUNDINGS, SettledWager, Settlement, settle
from .._game.stream import check_range, seed_or_new
from .._support.checks import about, one_of, shown

PICKLE_VERSION = 1
_PRICES_KEPT = 1024


class _Priced(NamedTuple):
    """A wager, with every way that it can end worked out once, in whole 1/`scale`s."""

    bet: Bet
    stake: Fraction
    endings: tuple[SettledWager, ...]
    scale: int
    cost: int
    returns: tuple[int, ...]


class Table:
    """A table with one player's money on it. With the same seed it deals what `deal` does.

    Each method is atomic, so threads may share a table.

    minimum, maximum: limits on the stake on each bet; `limits` gives some bets their own.
    commission_step: round each commission to a multiple of this, in the direction of
        `commission_rounding`. By default it is exact.

    >>> table = Table(bankroll=100)
    >>> table.wager("banker", 7)
    >>> table.deal("K 2 6 2 5").wagers
    (<SettledWager: 7 on banker, net 6.65>,)
    """

    def __init__(
        self,
        *,
        bankroll: Number,
        seed: int | None = None,
        start: int = 0,
        procedure: Procedure | None = None,
        minimum: Number | None = None,
        maximum: Number | None = None,
        limits: Mapping[BetLike, tuple[Number | None, Number | None]] | None = None,
        commission_step: Number | None = None,
        commission_rounding: Literal["up", "down", "nearest"] = "up",
    ) -> None:
        funds = exact("bankroll", bankroll)
        if funds < 0:
            raise ValueError(f"bankroll={written(funds)} must not be negative")
        self._seed, self._procedure = seed_or_new(seed), check_procedure(procedure)
        self._limits = _limits(minimum, maximum)
        self._own_limits = _own_limits(limits or {})
        self._step = (
            None if commission_step is None else positive("commission_step", commission_step)
        )
        self._rounding = one_of("commission_rounding", commission_rounding, ROUNDINGS)

        self._lock = threading.RLock()  # held by whatever reads or changes the state below
        # The balance is _funds / _scale: integers are many times quicker than fractions.
        self._funds, self._scale = funds.as_integer_ratio()
        self._wagers: dict[str, _Priced] = {}
        self._prices: dict[tuple[object, ...], _Priced] = {}
        self._begin_shoe(check_range(start, 1).start)

    def _begin_shoe(self, index: int) -> None:
        self._index = index
        self._cards: list[Card] = []  # shuffled when first needed
        self._gone = 0
        self._rounds: list[Round] = []
        self._shown: tuple[Card, ...] | None = None  # not None when the caller deals this shoe
        self._left: Composition | None = None  # of such a shoe, once worked out

    @property
    def seed(self) -> int:
        """The seed of the shoes."""
        return self._seed

    @property
    def procedure(self) -> Procedure:
        """How they are dealt."""
        return self._procedure

    @property
    def shoe(self) -> int:
        """The index of the shoe that the next round comes from."""
        return self._index

    @property
    def results(self) -> tuple[Winner, ...]:
        """The winners so far in that shoe, for `roads`."""
        with self._lock:
            return tuple(played.winner for played in self._rounds)

    @property
    def unseen(self) -> Composition:
        """That shoe's cards not yet shown, face-down burns included, for `odds`."""
        with self._lock:
            if self._shown is None:
                return self._unseen_of_seed()
            self._left = self._left or self._unseen_after(())
            return self._left

    @property
    def balance(self) -> Fraction:
        """The money that is not on a bet."""
        with self._lock:
            return Fraction(self._funds, self._scale)

    @property
    def wagers(self) -> dict[str, Fraction]:
        """The stakes on the next round, by bet."""
        with self._lock:
            return {name: priced.stake for name, priced in self._wagers.items()}

    def add_funds(self, amount: Number) -> None:
        """Add to the balance. The shoe is untouched."""
        with self._lock:
            total = self.balance + positive("amount", amount)
            self._funds, self._scale = total.as_integer_ratio()
            for priced in self._wagers.values():
                self._widen(priced.scale)

    def wager(self, bet: BetLike, stake: Number) -> None:
        """Put `stake` on a bet, on top of any already there. A refused wager changes nothing."""
        with self._lock:
            bet = find_bet(bet)
            placed = self._wagers.get(bet.name)
            if placed is not None:
                if placed.bet != bet:
                    raise ValueError(f"a different bet named {bet.name!r} is on the table")
                stake = placed.stake + positive("stake", stake)
            priced = self._priced(bet, stake)
            if self._scale % priced.scale:
                self._widen(priced.scale)
            cost = priced.cost * (self._scale // priced.scale)
            if placed is not None:
                cost -= placed.cost * (self._scale // placed.scale)
            if cost > self._funds:
                asked = written(Fraction(cost, self._scale))
                raise ValueError(
                    f"stake={asked} is more than the balance of {written(self.balance)}"
                )
            self._funds -= cost
            self._wagers[bet.name] = priced

    def clear(self) -> None:
        """Take back every wager."""
        with self._lock:
            self._funds += sum(p.cost * (self._scale // p.scale) for p in self._wagers.values())
            self._wagers = {}

    def deal(self, cards: CardsLike | None = None) -> Settlement:
        """Deal a round and settle the wagers. After a shoe's last round, the next shoe is ready.

        `cards` are one round's, in deal order, from the caller. A shoe's rounds come all from
        the seed or all from the caller, who then also says when it ends, with `new_shoe`.
        """
        with self._lock:
            if cards is not None:
                played, left = self._supplied(cards)
            elif self._shown is not None:
                raise ValueError(
                    "this shoe's cards come from the caller; give cards, or call new_shoe()"
                )
            else:
                shoe = self._cards or self._shuffle()
                played = deal_round(shoe, self._gone)

            settled, returned = [], 0
            for priced in self._wagers.values():
                try:
                    line = priced.bet.line_for(played)
                except ValueError as error:
                    raise ValueError(
                        f"bet {priced.bet.name!r} cannot be settled: {error}"
                    ) from error
                settled.append(priced.endings[line])
                returned += priced.returns[line] * (self._scale // priced.scale)

            # Nothing has changed so far, and nothing below can fail.
            self._funds += returned
            self._wagers = {}
            self._rounds.append(played)
            if cards is not None:
                self._shown, self._left = self._shown or (), left
                return Settlement(played, tuple(settled), False)
            before, self._gone = self._gone, self._gone + played.size
            last = is_last_round(self._procedure, len(self._rounds), before, self._gone)
            if last:
                self._begin_shoe(self._index + 1)
            return Settlement(played, tuple(settled), last)

    def new_shoe(self, *, shown: CardsLike | None = None) -> None:
        """Go on to the next shoe now. If the caller deals it, `shown` are any burn cards seen."""
        with self._lock:
            seen = None if shown is None else parse_cards(shown)
            Composition.full(decks=self._procedure.decks).without(seen or ())
            self._begin_shoe(self._index + 1)
            self._shown = seen

    def _shuffle(self) -> list[Card]:
        shoe = shuffle(1, decks=self._procedure.decks, seed=self._seed, start=self._index)
        self._cards = [CARDS[card] for card in shoe[0].tolist()]
        self._gone = burned(self._procedure, self._cards) + sum(r.size for r in self._rounds)
        return self._cards

    def _supplied(self, cards: CardsLike) -> tuple[Round, Composition]:
        if self._rounds and self._shown is None:
            raise ValueError(
                "this shoe is being dealt from the seed; call new_shoe() to supply cards"
            )
        played = play_round(cards)
        with about("these cards do not fit this shoe (if it has ended, call new_shoe())"):
            return played, self._unseen_after(played.cards)

    def _unseen_after(self, supplied: tuple[Card, ...]) -> Composition:
        seen = [*(self._shown or ()), *supplied, *(c for r in self._rounds for c in r.cards)]
        return Composition.full(decks=self._procedure.decks).without(seen)

    def _unseen_of_seed(self) -> Composition:
        """The cards still to come, and those burned face down."""
        cards = self._cards or self._shuffle()
        shown = self._procedure.burn == FIRST_CARD
        hidden = bytes(cards[shown : burned(self._procedure, cards)] + cards[self._gone :])
        return Composition(np.bincount(np.frombuffer(hidden, np.uint8), minlength=DECK).tolist())

    def _widen(self, scale: int) -> None:
        factor = math.lcm(self._scale, scale) // self._scale
        self._funds, self._scale = self._funds * factor, self._scale * factor

    def _priced(self, bet: Bet, stake: Number) -> _Priced:
        key = bet, stake, type(stake)
        try:
            return self._prices[key]
        except (KeyError, TypeError):
            amount = positive("stake", stake)
        low, high = self._own_limits.get(bet.name, self._limits)
        if low is not None and amount < low:
            raise ValueError(
                f"stake={written(amount)} on {bet.name} is under the minimum of {written(low)}"
            )
        if high is not None and amount > high:
            raise ValueError(
                f"stake={written(amount)} on {bet.name} is over the maximum of {written(high)}"
            )
        endings = tuple(
            settle(bet, amount, n, self._step, self._rounding) for n in range(len(bet.pays))
        )
        scale = common_scale([amount, *(ending.net for ending in endings)])
        returns = tuple(int((amount + ending.net) * scale) for ending in endings)
        if len(self._prices) == _PRICES_KEPT:
            self._prices.clear()
        priced = self._prices[key] = _Priced(
            bet, amount, endings, scale, int(amount * scale), returns
        )
        return priced

    def __getstate__(self) -> dict[str, Any]:
        """Plain data with a version, so that a pickle outlives changes to this class."""
        with self._lock:
            return {
                "version": PICKLE_VERSION,
                "procedure": asdict(self._procedure),
                "settings": {
                    "bankroll": self.balance + sum(self.wagers.values()),
                    "seed": self._seed,
                    "start": self._index,
                    "minimum": self._limits[0],
                    "maximum": self._limits[1],
                    "limits": self._own_limits,
                    "commission_step": self._step,
                    "commission_rounding": self._rounding,
                },
                "shown": None if self._shown is None else spell(self._shown),
                "rounds": [spell(played.cards) for played in self._rounds],
                "wagers": [(priced.bet, priced.stake) for priced in self._wagers.values()],
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != PICKLE_VERSION:
            raise ValueError(f"a table of version {state['version']} needs a newer puntobanco")
        settings = state["settings"] | {"limits": None}  # they name bets that may be the user's own
        Table.__init__(self, procedure=Procedure(**state["procedure"]), **settings)
        self._own_limits = state["settings"]["limits"]
        self._shown = None if state["shown"] is None else parse_cards(state["shown"])
        self._rounds = list(map(play_round, state["rounds"]))
        for bet, stake in state["wagers"]:
            self.wager(bet, stake)

    def __repr__(self) -> str:
        with self._lock:
            place = f"shoe {self._index}, round {len(self._rounds) + 1}"
            return f"<Table: balance {written(self.balance)}; {place} is next>"


def _limits(
    minimum: Number | None, maximum: Number | None
) -> tuple[Fraction | None, Fraction | None]:
    low = None if minimum is None else positive("minimum", minimum)
    high = None if maximum is None else positive("maximum", maximum)
    if low is not None and high is not None and low > high:
        raise ValueError(f"minimum={written(low)} is over maximum={written(high)}")
    return low, high


def _own_limits(limits: object) -> dict[str, tuple[Fraction | None, Fraction | None]]:
    if not isinstance(limits, Mapping) or not all(
        isinstance(p, tuple | list) and len(p) == 2 for p in limits.values()
    ):
        raise TypeError(f'limits={shown(limits)} is not of the form {{"tie": (minimum, maximum)}}')
    return {find_bet(bet).name: _limits(*pair) for bet, pair in limits.items()}
