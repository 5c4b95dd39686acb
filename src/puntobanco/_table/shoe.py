"""The shoe on a table, whose cards come all from the seed or all from the caller."""

from collections.abc import Iterable, Sequence

import numpy as np

from .._engine.dealing.source import ShoeSource
from .._game.bets import Bet
from .._game.cards import CARDS, DECK, Card, CardsLike, parse_cards, spell
from .._game.composition import Composition, starting_shoe
from .._game.procedure import FIRST_CARD, Procedure, burned, cut_line, is_last_round
from .._game.round import Round, deal_round, play_round
from .._game.stream import check_seed
from .._support.checks import about


class Shoe:
    """A round is first looked at, with `next_round`, and leaves the shoe only with `take`.

    `shown` are the burn cards seen of a shoe that the caller deals, and None for the seed's.
    `seed` is the table's. A shoe with an `own_seed` is the first shoe of that seed instead, and
    the shoes after it are the table's again, so that an own seed tells nothing of them.
    """

    def __init__(
        self,
        procedure: Procedure,
        seed: int,
        index: int,
        shown: tuple[Card, ...] | None = None,
        own_seed: int | None = None,
    ) -> None:
        if shown and procedure.continuous:
            raise ValueError("a continuous shuffler burns no cards; leave out shown")
        if own_seed is not None and (own_seed := check_seed(own_seed)) == seed:
            raise ValueError(
                "a shoe's own seed cannot be the table's, since revealing it would reveal every "
                "later shoe; use a new one, such as secrets.randbits(256)"
            )
        self.procedure, self.seed, self.index, self.shown = procedure, seed, index, shown
        self.own_seed = own_seed
        self._source = (seed, index) if own_seed is None else (own_seed, 0)  # a seed and an index
        self.rounds: list[Round] = []
        self._cards: list[Card] = []  # shuffled when first needed
        self._position = 0  # of the next card in `_cards`
        self._cut_line = cut_line(procedure)
        self._left = starting_shoe(procedure).without(shown) if shown else None
        self._left_if_taken: Composition | None = None  # `_left` after a supplied round

    def following(
        self, shown: tuple[Card, ...] | None = None, own_seed: int | None = None
    ) -> "Shoe":
        return Shoe(self.procedure, self.seed, self.index + 1, shown, own_seed)

    def replayed(self, shown: str | None, own_seed: int | None, rounds: list[str]) -> "Shoe":
        """This shoe as it stands after these rounds, if it can deal them."""
        burn = None if shown is None else parse_cards(shown)
        shoe = Shoe(self.procedure, self.seed, self.index, burn, own_seed)
        supplied = shown is not None
        for number, cards in enumerate(rounds, 1):
            played = shoe.next_round(cards if supplied else None)
            if spell(played.cards) != cards or shoe.take(played, supplied):
                raise ValueError(f"round {number} does not fit the shoe")
        return shoe

    def next_round(self, cards: CardsLike | None) -> Round:
        if cards is None:
            if self.shown is not None:
                raise ValueError(
                    "this shoe's cards come from the caller; give cards, or call new_shoe()"
                )
            return deal_round(self._cards or self._shuffle(), self._position)
        if self.rounds and self.shown is None:
            raise ValueError(
                "this shoe is being dealt from the seed; call new_shoe() to supply cards"
            )
        played = play_round(cards)
        with about("these cards do not fit this shoe (if it has ended, call new_shoe())"):
            self._left_if_taken = self._without(played.cards)
        return played

    def light(self, bets: Iterable[Bet]) -> dict[str, dict[Card, int]]:
        """The next round's lit cards, for each of these bets that has multipliers."""
        games = {bet.name: bet.multipliers for bet in bets if bet.multipliers}
        seed, index = self._source
        draws = {
            game: game.draw(seed=seed, shoe=index, round=len(self.rounds) + 1)
            for game in set(games.values())
        }
        return {name: dict(draws[game]) for name, game in games.items()}

    def take(self, played: Round, supplied: bool) -> bool:
        """Remove the round, and return whether it was the last. A supplied shoe has no last."""
        self.rounds.append(played)
        if supplied:
            self.shown, self._left = self.shown or (), self._left_if_taken
            return False
        before = self._position
        self._position += len(played.player_cards) + len(played.banker_cards)  # quicker than `size`
        if self._position < self._cut_line and self.procedure.max_rounds is None:
            return False  # a shortcut for nearly every round
        return is_last_round(self.procedure, len(self.rounds), before, self._position)

    def unseen(self) -> Composition:
        """The cards still to come, and those burned face down."""
        if self.procedure.continuous:
            return starting_shoe(self.procedure)
        if self.shown is not None:
            self._left = self._left or self._without(())
            return self._left
        face_up = self.procedure.burn == FIRST_CARD
        if not face_up and not self.rounds:  # no card has been seen, so no suit is needed
            return starting_shoe(self.procedure)
        cards = self._cards or self._shuffle()
        hidden = bytes(cards[face_up : burned(self.procedure, cards)] + cards[self._position :])
        return Composition(np.bincount(np.frombuffer(hidden, np.uint8), minlength=DECK).tolist())

    def burn(self) -> tuple[Sequence[Card], int | None]:
        """The burn cards that were seen, and how many were not; None if only the caller knows."""
        if self.procedure.continuous:
            return (), 0
        can_be_dealt = len(starting_shoe(self.procedure).counts) == DECK  # all suits are known
        if self.shown is not None or not can_be_dealt:
            return self.shown or (), None
        if isinstance(self.procedure.burn, int):
            return (), self.procedure.burn
        cards = self._cards or self._shuffle()
        return cards[:1], burned(self.procedure, cards) - 1

    def _shuffle(self) -> list[Card]:
        seed, index = self._source
        with about("cannot deal from the seed"):
            shoe = ShoeSource(self.procedure, seed).shoes(range(index, index + 1))
        self._cards = [CARDS[card] for card in shoe[0].tolist()]
        self._position = burned(self.procedure, self._cards)
        return self._cards

    def _without(self, supplied: tuple[Card, ...]) -> Composition:
        """From the starting shoe each time, since cards may be known by rank or value alone."""
        gone = [] if self.procedure.continuous else self.rounds
        seen = [*(self.shown or ()), *supplied, *(c for r in gone for c in r.cards)]
        return starting_shoe(self.procedure).without(seen)
