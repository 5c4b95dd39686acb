"""`Table`: seats, wagers, rounds and exact settlements, one at a time."""

import threading
from collections.abc import Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import Any, Literal, Self

from .._game.bets import Bet
from .._game.cards import CardsLike, parse_cards, spell
from .._game.catalogue import BetLike, BetsLike, catalogue, find_bet, find_bets
from .._game.composition import Composition
from .._game.money import Number, positive, written
from .._game.procedure import Procedure, check_procedure, pack_procedure
from .._game.rules import Winner
from .._game.settlement import ROUNDINGS, SettledWager, Settlement, make_settlement
from .._game.stream import check_range, seed_or_new
from .._support.checks import one_of, shown
from .._support.display import Displayed
from .._support.migration import check_version, migrated
from .._support.packing import damage
from .._support.words import counted
from . import saved
from .house import House, check_bet_limits, check_limits, positive_or_none
from .saved_bets import same_bet
from .seat import MAX_SEATS, Seat, check_seat_name
from .shoe import Shoe
from .state import PICKLE_VERSION, PLAIN_PICKLE_VERSION, TableState, Wagers, is_plain


class Table(Displayed):
    """A table that takes wagers and pays them exactly. With the same seed it deals as `deal` does.

    One player needs only `bankroll`. Several each `sit` down, and name their `seat` when they
    wager. Each method is atomic, so threads may share a table, and one that raises changes nothing.

    Args:
        bankroll: The table's own bankroll, which pays for wagers that name no seat.
        seed: Fixes every shoe and every lit card. By default a new one is drawn, which nobody could
            guess.
        start: The index of the first shoe.
        procedure: How shoes are dealt; by default, eight decks in the usual way.
        minimum: The least stake that a seat may have on a bet. A fee does not count.
        maximum: The largest stake that a seat may have on a bet.
        limits: A `(minimum, maximum)` of their own for some bets, by name or `Bet`.
        commission_step: Round each commission to a multiple of this. By default it is exact.
        commission_rounding: The direction of that rounding.
        bets: The only bets that the table takes, which may then be wagered on by name, your own
            too. By default it takes the catalogue's by name, and any `Bet`.
        chip: Every stake must be a multiple of this. By default any amount will do.

    Examples:
        >>> table = Table(bankroll=100)
        >>> table.wager("banker", 7)
        >>> table.deal("K 2 6 2 5").wagers
        (<SettledWager: 7 on banker, net 6.65>,)

        >>> table = Table(seed=1)
        >>> table.sit("north", bankroll=100)
        >>> table.wager("banker", 20, seat="north")
        >>> Table.from_json(table.to_json()).deal().wagers
        (<SettledWager of 'north': 20 on banker, net 19>,)
    """

    def __init__(
        self,
        *,
        bankroll: Number = 0,
        seed: int | None = None,
        start: int = 0,
        procedure: Procedure | None = None,
        minimum: Number | None = None,
        maximum: Number | None = None,
        limits: Mapping[Any, tuple[Number | None, Number | None]] | None = None,
        commission_step: Number | None = None,
        commission_rounding: Literal["up", "down", "nearest"] = "up",
        bets: BetsLike | None = None,
        chip: Number | None = None,
    ) -> None:
        self._lock = threading.RLock()  # held by whatever reads or changes the state below
        self._seats: dict[str | None, Seat] = {None: Seat(bankroll)}
        self._shoe = Shoe(
            check_procedure(procedure), seed_or_new(seed), check_range(start, 1).start
        )
        offered = None if bets is None else {bet.name: bet for bet in find_bets(bets)}
        if offered == {}:
            raise ValueError("bets is empty; give at least one, or None for any")
        self._house = House(
            offered,
            check_limits(minimum, maximum),
            check_bet_limits(limits or {}, offered or catalogue),
            positive_or_none("chip", chip),
            positive_or_none("commission_step", commission_step),
            one_of("commission_rounding", commission_rounding, ROUNDINGS),
        )

    @property
    def seed(self) -> int:
        """The seed of every shoe that has none of its own. Whoever knows it knows their cards."""
        return self._shoe.seed

    @property
    def procedure(self) -> Procedure:
        """How the shoes are dealt."""
        return self._shoe.procedure

    @property
    def bets(self) -> Mapping[str, Bet]:
        """The bets that can be wagered on by name."""
        return MappingProxyType(self._house.bets or catalogue)

    @property
    def shoe(self) -> int:
        """The index of the shoe that the next round comes from."""
        return self._shoe.index

    @property
    def results(self) -> tuple[Winner, ...]:
        """The winners so far in that shoe, for `roads`."""
        with self._lock:
            return tuple(played.winner for played in self._shoe.rounds)

    @property
    def unseen(self) -> Composition:
        """That shoe's cards not yet shown, face-down burns included, for `odds`.

        With a continuous shuffler, these are always all its cards.
        """
        with self._lock:
            return self._shoe.unseen()

    @property
    def balance(self) -> Fraction:
        """What is left of the table's own bankroll, apart from its open wagers."""
        with self._lock:
            return self._seats[None].balance

    @property
    def wagers(self) -> dict[str, Fraction]:
        """That bankroll's stakes on the next round, by bet."""
        with self._lock:
            return self._seats[None].stakes

    @property
    def balances(self) -> dict[str, Fraction]:
        """Each seat's money, apart from its open wagers, in the order that they sat down."""
        with self._lock:
            return {name: seat.balance for name, seat in self._named_seats()}

    @property
    def wagers_by_seat(self) -> dict[str, dict[str, Fraction]]:
        """Each seat's stakes on the next round, by bet."""
        with self._lock:
            return {name: seat.stakes for name, seat in self._named_seats()}

    def sit(self, name: str, bankroll: Number) -> None:
        """Seat a player, between any two rounds.

        Args:
            name: Any text of up to 200 characters that no seat has, kept exactly as given.
            bankroll: The money that the player brings.
        """
        with self._lock:
            name = check_seat_name(name)
            if name in self._seats:
                raise ValueError(f"{shown(name)} is already seated; add_funds() adds money")
            if len(self._seats) > MAX_SEATS:
                raise ValueError(f"the table is full: it has {MAX_SEATS:,} seats")
            self._seats[name] = Seat(bankroll)

    def leave(self, name: str) -> Fraction:
        """Free a seat.

        Args:
            name: Whose.

        Returns:
            The money that the player takes away: the balance, and any open wagers with their fees.
        """
        with self._lock:
            wealth = self._seat(check_seat_name(name)).wealth
            del self._seats[name]
            return wealth

    def add_funds(self, amount: Number, *, seat: str | None = None) -> None:
        """Add to a balance. The shoe is untouched.

        Args:
            amount: How much.
            seat: Whose; by default, the table's own.
        """
        with self._lock:
            self._seat(seat).add(positive("amount", amount))

    def wager(self, bet: BetLike, stake: Number, *, seat: str | None = None) -> None:
        """Put money on a bet for the next round, on top of any that the seat has there.

        Args:
            bet: A `Bet`, or a name among `bets`.
            stake: How much. It leaves the balance now, together with the bet's fee.
            seat: Whose money; by default, the table's own bankroll.

        Raises:
            ValueError: If the stake is outside the limits, the balance does not cover the stake
                and the fee, or the bet or the seat is unknown.
            TypeError: If an argument is of the wrong type, such as a stake of None.
        """
        with self._lock:
            player, bet = self._seat(seat), self._house.offered(bet)
            placed = player.wagers.get(bet.name)
            if placed is not None:
                if not same_bet(placed.bet, bet):
                    raise ValueError(f"a different bet named {bet.name!r} is on the table")
                stake = placed.stake + positive("stake", stake)
            elif bet.multipliers is not None and self._house.bets is None:
                self._check_one_draw_for_the_name(bet)
            if seat is None and len(self._seats) > 1 and not player.funds:
                raise ValueError("the table's own bankroll is empty; say whose wager it is: seat=")
            player.place(self._house.priced(bet, stake, seat), placed)

    def clear(self, *, seat: str | None = None, bet: BetLike | None = None) -> None:
        """Take wagers back with their fees, each to the balance that it came from.

        Args:
            seat: Only this seat's; by default, every seat's.
            bet: Only those on this bet, which goes by its name; by default, on every bet.
        """
        with self._lock:
            players = list(self._seats.values()) if seat is None else [self._seat(seat)]
            if bet is None:
                for player in players:
                    player.clear()
                return
            placed = {name: each.bet for player in players for name, each in player.wagers.items()}
            name = find_bet(bet, {**self.bets, **placed}).name
            for player in players:
                player.take_back(name)

    def deal(self, cards: CardsLike | None = None) -> Settlement:
        """Deal a round and settle the wagers. After a shoe's last round, the next shoe is ready.

        Args:
            cards: One round's, in deal order, if you supply them. A shoe's rounds come all from
                the seed or all from you, and you end one of yours with `new_shoe`. Cards are
                lit from the seed either way, and a wager with multipliers needs their suits.
        """
        with self._lock:
            played = self._shoe.next_round(cards)
            settled: list[SettledWager] = []
            payments, with_multipliers = [], []
            for player in self._seats.values():
                for bet, _, endings, scale, _, returns in player.wagers.values():
                    try:
                        line = bet.line_for(played)
                    except ValueError as error:
                        raise ValueError(f"bet {bet.name!r} cannot be settled: {error}") from error
                    except Exception as error:
                        error.add_note(f"Raised by bet {bet.name!r}; clear() takes wagers back.")
                        raise
                    if bet.multipliers is not None:
                        with_multipliers.append((len(settled), player))
                    settled.append(endings[line])
                    payments.append((player, returns[line] * (player.scale // scale)))

            lit, bonuses = {}, []  # a bonus is what lit cards add to a payment
            if with_multipliers or self._house.lit_bets:
                lit = self._shoe.light(self._house.lit_bets or (each.bet for each in settled))
                for place, player in with_multipliers:
                    unlit = settled[place]
                    settled[place] = self._house.multiplied(unlit, played, lit[unlit.bet.name])
                    bonuses.append((player, settled[place].net - unlit.net))

            # Nothing has changed so far, and nothing below can fail.
            for player, payment in payments:
                player.funds += payment
                player.wagers = {}
            for player, bonus in bonuses:
                player.add(bonus)
            shoe = self._shoe
            last = shoe.take(played, cards is not None)
            if last:
                self._shoe = shoe.following()
            return make_settlement(shoe.rounds, tuple(settled), last, lit)

    def new_shoe(self, *, shown: CardsLike | None = None, seed: int | None = None) -> None:
        """Go on to the next shoe now.

        Args:
            shown: For a shoe whose cards you will supply, any burn cards that were seen.
            seed: A seed for this shoe alone, so that a game can commit to the shoe and reveal it
                afterwards. Its cards and lit cards are those of that seed's shoe 0. The shoes after
                it come from the table's seed again, which `seed` must differ from.
        """
        with self._lock:
            self._shoe = self._shoe.following(None if shown is None else parse_cards(shown), seed)

    def view(self, seat: str | None = None) -> dict[str, Any]:
        """What is safe to send to a client: no seed, and no card that players have not seen.

        Args:
            seat: Show only this seat's balance; by default, all of them.

        Returns:
            Plain data for `json.dumps`: the rules, the shoe's burn and its rounds so far, and the
            seats with their wagers. Money is text.
        """
        with self._lock:
            self._seat(seat)
            return saved.view(self.__getstate__(), self._shoe.burn(), seat)

    def to_json(self) -> str:
        """The whole table as text for `from_json`, at any moment.

        **Keep it secret.** It holds the seed, and so every future card. Send clients `view`.
        """
        return saved.write(self.__getstate__())

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The table that was saved. Nothing in the text is executed.

        Args:
            text: What `to_json` returned, in this release or an earlier one.

        Raises:
            ValueError: If the text is damaged, or is no saved table.
        """
        content, table = saved.opened(text), cls.__new__(cls)
        with damage(saved.DAMAGED):
            table.__setstate__(saved.read(content))
        return table

    def _seat(self, name: str | None) -> Seat:
        try:
            return self._seats[name]
        except (KeyError, TypeError):
            name = check_seat_name(name)
        # The other seats go unnamed, since a server may pass the message on.
        raise ValueError(f"nobody named {shown(name)} is seated; sit() seats a player")

    def _check_one_draw_for_the_name(self, bet: Bet) -> None:
        """`Settlement.lit` goes by name, so two seats' bets of one name must light alike."""
        placed = (seat.wagers.get(bet.name) for seat in self._seats.values())
        other = next((each.bet for each in placed if each and each.bet.multipliers), bet)
        if other.multipliers != bet.multipliers:
            raise ValueError(f"a bet named {bet.name!r} with other multipliers is on the table")

    def _named_seats(self) -> list[tuple[str, Seat]]:
        return [(name, seat) for name, seat in self._seats.items() if name is not None]

    def __getstate__(self) -> TableState:
        def wagers(seat: Seat) -> Wagers:
            return [(priced.bet, priced.stake) for priced in seat.wagers.values()]

        with self._lock:
            shoe, house, own = self._shoe, self._house, self._seats[None]
            state = TableState(
                version=PICKLE_VERSION,
                procedure=pack_procedure(shoe.procedure),
                settings={
                    "bankroll": own.wealth,
                    "seed": shoe.seed,
                    "start": shoe.index,
                    "minimum": house.limits[0],
                    "maximum": house.limits[1],
                    "limits": house.bet_limits,
                    "commission_step": house.step,
                    "commission_rounding": house.rounding,
                    "bets": house.bets and list(house.bets.values()),
                    "chip": house.chip,
                },
                shown=None if shoe.shown is None else spell(shoe.shown),
                rounds=[spell(played.cards) for played in shoe.rounds],
                wagers=wagers(own),
                seats={name: (seat.wealth, wagers(seat)) for name, seat in self._named_seats()},
            )
        if shoe.own_seed is not None:
            state["shoe_seed"] = shoe.own_seed
        if is_plain(state):
            state["version"] = PLAIN_PICKLE_VERSION
        return state

    def __setstate__(self, state: TableState) -> None:
        """Replay the rounds and wagers, so that a state that no table can reach is refused."""
        state = migrated(Table, "pickle", state)
        check_version("a table", state["version"], PICKLE_VERSION)
        settings = dict(state["settings"])
        bet_limits = settings.pop("limits")  # they name bets that may be the user's own
        Table.__init__(self, procedure=Procedure(**state["procedure"]), **settings)
        self._house.bet_limits = bet_limits
        self._shoe = self._shoe.replayed(state["shown"], state.get("shoe_seed"), state["rounds"])
        for bet, stake in state["wagers"]:
            Table.wager(self, bet, stake)
        for name, (bankroll, wagers) in state["seats"].items():
            Table.sit(self, name, bankroll)
            for bet, stake in wagers:
                Table.wager(self, bet, stake, seat=name)

    def __repr__(self) -> str:
        with self._lock:
            seats = len(self._seats) - 1
            money = [f"balance {written(self.balance)}"] if self.balance or not seats else []
            money += [counted(seats, "seat")] if seats else []
            place = f"shoe {self.shoe}, round {len(self._shoe.rounds) + 1}"
            return f"<Table: {', '.join(money)}; {place} is next>"
