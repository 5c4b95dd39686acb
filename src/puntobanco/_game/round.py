"""One round: dealing it by the tableau, and what can be said of it afterwards."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from .._support.display import Displayed
from .cards import RANKS, SUITS, VALUES, Card, CardsLike, in_rank_order, parse_cards, spell
from .rules import Winner, banker_draws, is_natural, player_draws, winner_of

Fact = TypeVar("Fact")

COLOURS = ("black", "mixed", "red")
RANK_GROUPS = ("none", "2", "2+2", "2+2+2", "3", "3+2", "3+3", "4", "4+2", "5", "6")


@dataclass(frozen=True, slots=True, repr=False)
class Round(Displayed):
    """A finished round. `play_round` makes one, and bets are conditions on its attributes.

    Asking for a rank or a suit that its cards do not give raises ValueError.

    Attributes:
        player_cards: Player's two or three cards, in the order dealt.
        banker_cards: Banker's two or three cards.
        player_total: Player's final total, 0 to 9.
        banker_total: Banker's final total, 0 to 9.
    """

    player_cards: tuple[Card, ...]
    banker_cards: tuple[Card, ...]
    player_total: int
    banker_total: int

    @property
    def cards(self) -> tuple[Card, ...]:
        """All the cards, in the order dealt."""
        player, banker = self.player_cards, self.banker_cards
        return (player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:])

    @property
    def winner(self) -> Winner:
        """Player, Banker or a tie."""
        return winner_of(self.player_total, self.banker_total)

    @property
    def player_size(self) -> int:
        """The cards in Player's hand, 2 or 3."""
        return len(self.player_cards)

    @property
    def banker_size(self) -> int:
        """The cards in Banker's hand, 2 or 3."""
        return len(self.banker_cards)

    @property
    def _thirds(self) -> tuple[Card | None, Card | None]:
        return (*self.player_cards, None)[2], (*self.banker_cards, None)[2]

    def _read(self, fact: Callable[..., Fact], *cards: Card | None) -> Fact:
        return fact(*cards)

    def _pick(self, words: tuple[str, ...], place: int) -> str:
        return words[place]

    # The engine runs the properties below on whole arrays of rounds too. So they use `&` and `|`
    # where `and` and `or` would otherwise do, and leave what is not arithmetic to `_read` and
    # `_pick`, for which the engine looks up every hand in a table.

    @property
    def player_third(self) -> int | None:
        """The value of Player's third card, if there is one."""
        return self._read(_value, self._thirds[0])

    @property
    def banker_third(self) -> int | None:
        """The value of Banker's third card, if there is one."""
        return self._read(_value, self._thirds[1])

    @property
    def highest_value(self) -> int:
        """The highest point value of any card in the round."""
        player = self._read(_highest, *self.player_cards[:2], self._thirds[0])
        banker = self._read(_highest, *self.banker_cards[:2], self._thirds[1])
        return _larger(player, banker)

    @property
    def player_ranks(self) -> str:
        """The ranks of Player's first two cards, lower first, such as "QK"."""
        return self._read(_ranks, *self.player_cards[:2])

    @property
    def banker_ranks(self) -> str:
        """The ranks of Banker's first two cards, lower first."""
        return self._read(_ranks, *self.banker_cards[:2])

    @property
    def size(self) -> int:
        """The cards in both hands, 4 to 6."""
        return self.player_size + self.banker_size

    @property
    def total_sum(self) -> int:
        """Both final totals added, 0 to 18."""
        return self.player_total + self.banker_total

    @property
    def margin(self) -> int:
        """How far apart the final totals are, 0 to 9."""
        return abs(self.player_total - self.banker_total)

    @property
    def player_start(self) -> int:
        """The total of Player's first two cards."""
        return (self.player_cards[0].value + self.player_cards[1].value) % 10

    @property
    def banker_start(self) -> int:
        """The total of Banker's first two cards."""
        return (self.banker_cards[0].value + self.banker_cards[1].value) % 10

    @property
    def player_natural(self) -> bool:
        """Whether Player has 8 or 9 in two cards."""
        return is_natural(self.player_start)

    @property
    def banker_natural(self) -> bool:
        """Whether Banker has 8 or 9 in two cards."""
        return is_natural(self.banker_start)

    @property
    def natural(self) -> bool:
        """Whether either hand has a natural."""
        return self.player_natural | self.banker_natural

    @property
    def player_pair(self) -> bool:
        """Whether Player's first two cards share a rank."""
        return self.player_cards[0].rank == self.player_cards[1].rank

    @property
    def banker_pair(self) -> bool:
        """Whether Banker's first two cards share a rank."""
        return self.banker_cards[0].rank == self.banker_cards[1].rank

    @property
    def pair(self) -> bool:
        """Whether either hand is a pair."""
        return self.player_pair | self.banker_pair

    @property
    def twin_pairs(self) -> bool:
        """Whether the first four cards all share a rank."""
        same = self.player_cards[0].rank == self.banker_cards[0].rank
        return self.player_pair & self.banker_pair & same

    @property
    def player_suited(self) -> bool:
        """Whether Player's first two cards share a suit."""
        return self.player_cards[0].suit == self.player_cards[1].suit

    @property
    def banker_suited(self) -> bool:
        """Whether Banker's first two cards share a suit."""
        return self.banker_cards[0].suit == self.banker_cards[1].suit

    @property
    def perfect_pair(self) -> bool:
        """Whether either hand's first two cards share both rank and suit."""
        return (self.player_pair & self.player_suited) | (self.banker_pair & self.banker_suited)

    @property
    def player_trips(self) -> bool:
        """Whether Player has three cards of one rank."""
        third = self._read(_rank, self._thirds[0])
        return self.player_pair & (third == self._read(_rank, self.player_cards[0]))

    @property
    def banker_trips(self) -> bool:
        """Whether Banker has three cards of one rank."""
        third = self._read(_rank, self._thirds[1])
        return self.banker_pair & (third == self._read(_rank, self.banker_cards[0]))

    @property
    def _alike(self) -> tuple[int, ...]:
        """For each of the six places, the cards of its rank from there on; 0 if it has no card."""
        cards = (*self.player_cards[:2], *self.banker_cards[:2], *self._thirds)
        ranks, dealt = ([self._read(fact, card) for card in cards] for fact in (_rank, _dealt))
        return tuple(
            dealt[at] * sum((later == rank for later in ranks[at + 1 :]), dealt[at])
            for at, rank in enumerate(ranks)
        )

    @property
    def most_of_a_rank(self) -> int:
        """The most cards of any one rank in both hands, 1 to 6."""
        return functools.reduce(_larger, self._alike)

    @property
    def rank_groups(self) -> str:
        """How the ranks of all the cards group: the sizes of the groups of two or more, largest
        first. Two pairs are "2+2", a full house is "3+2", and all different ranks are "none"."""
        matching_pairs = sum(self._alike) - self.size
        return self._pick(_GROUPS_BY_CODE, matching_pairs + self.most_of_a_rank)

    @property
    def player_flush(self) -> bool:
        """Whether all Player's cards, two or three, share a suit."""
        follows = self._read(_suit, self._thirds[0]) == self._read(_suit, self.player_cards[0])
        return self.player_suited & (follows | (self.player_size == 2))

    @property
    def banker_flush(self) -> bool:
        """Whether all Banker's cards, two or three, share a suit."""
        follows = self._read(_suit, self._thirds[1]) == self._read(_suit, self.banker_cards[0])
        return self.banker_suited & (follows | (self.banker_size == 2))

    @property
    def _player_reds(self) -> int:
        return sum(self._read(_red, card) for card in (*self.player_cards[:2], self._thirds[0]))

    @property
    def _banker_reds(self) -> int:
        return sum(self._read(_red, card) for card in (*self.banker_cards[:2], self._thirds[1]))

    @property
    def player_colour(self) -> str:
        """Of all Player's cards: "red", "black" or "mixed"."""
        return self._pick(COLOURS, _colour_index(self._player_reds, self.player_size))

    @property
    def banker_colour(self) -> str:
        """Of all Banker's cards: "red", "black" or "mixed"."""
        return self._pick(COLOURS, _colour_index(self._banker_reds, self.banker_size))

    @property
    def colour(self) -> str:
        """Of all the cards in both hands: "red", "black" or "mixed"."""
        return self._pick(COLOURS, _colour_index(self._player_reds + self._banker_reds, self.size))

    def __repr__(self) -> str:
        return (
            f"<Round: Player {spell(self.player_cards)} = {self.player_total}, "
            f"Banker {spell(self.banker_cards)} = {self.banker_total}, {self.winner.name.lower()}>"
        )


def _value(card: Card | None) -> int | None:
    return None if card is None else card.value


def _dealt(card: Card | None) -> int:
    return int(card is not None)


def _rank(card: Card | None) -> int:
    return -1 if card is None else RANKS.index(card.rank)


def _suit(card: Card | None) -> int:
    return -1 if card is None else SUITS.index(card.suit)


def _red(card: Card | None) -> int:
    return int(card is not None and card.suit in "dh")


def _colour_index(reds: int, cards: int) -> int:
    """The place in COLOURS: 0 if no card is red, 2 if all are, and otherwise 1."""
    return (reds > 0) * 1 + (reds == cards)


def _grouping_code(groups: str) -> int:
    """The pairs of cards that match, plus the largest group's size: 3 + 1 + 3 for a full house.
    No two groupings have the same code."""
    sizes = [1] if groups == "none" else list(map(int, groups.split("+")))
    return sum(math.comb(size, 2) for size in sizes) + max(sizes)


_GROUPINGS = {_grouping_code(groups): groups for groups in RANK_GROUPS}
_GROUPS_BY_CODE = tuple(_GROUPINGS.get(code, "") for code in range(max(_GROUPINGS) + 1))


def _larger(first: int, second: int) -> int:
    """`max` as arithmetic, so that it works on arrays of rounds too."""
    return first + (second - first) * (second > first)


def _highest(*cards: Card | None) -> int:
    return max(card.value for card in cards if card is not None)


def _ranks(*cards: Card) -> str:
    return in_rank_order(card.rank for card in cards)


def deal_round(cards: Sequence[Card], at: int = 0) -> Round:
    """Deal the round that starts at `cards[at]`. Raises IndexError if the cards run out."""
    player: tuple[Card, ...] = (cards[at], cards[at + 2])
    banker: tuple[Card, ...] = (cards[at + 1], cards[at + 3])
    player_start = player_total = (VALUES[player[0]] + VALUES[player[1]]) % 10
    banker_start = banker_total = (VALUES[banker[0]] + VALUES[banker[1]]) % 10

    player_third = None
    if player_draws(player_start, banker_start):
        player += (cards[at + 4],)
        player_third = VALUES[player[2]]
        player_total = (player_start + player_third) % 10
    if banker_draws(player_start, banker_start, player_third):
        banker += (cards[at + 2 + len(player)],)
        banker_total = (banker_start + VALUES[banker[2]]) % 10
    return Round(player, banker, player_total, banker_total)


def play_round(cards: CardsLike) -> Round:
    """Play one round by the tableau.

    Args:
        cards: Exactly the cards that the round uses, in deal order: Player, Banker, Player, Banker,
            and then any third cards.

    Raises:
        ValueError: If the round needs more cards, or fewer.

    Examples:
        >>> import puntobanco as pb
        >>> pb.play_round("2 3 A 3 7 4")
        <Round: Player 2 A 7 = 0, Banker 3 3 4 = 0, tie>
    """
    given = parse_cards(cards)
    try:
        played = deal_round(given)
    except IndexError:
        raise ValueError(f"too few cards: {_missing(given)}") from None
    if played.size < len(given):
        raise ValueError(
            f"too many cards: the round ends after {played.size} ({spell(played.cards)}), "
            f"but {len(given)} were given"
        )
    return played


def _missing(given: tuple[Card, ...]) -> str:
    """Say which card the round still needs."""
    if len(given) < 4:
        return f"a round takes at least 4, but got {len(given)}"
    finished = deal_round(given + given)
    hand = "Player" if len(given) == 4 and finished.player_size == 3 else "Banker"
    return f"{hand} draws after these {len(given)} ({spell(given)}); give card {len(given) + 1}"


def round_json(played: Round) -> dict[str, object]:
    return {
        "player_cards": [str(card) for card in played.player_cards],
        "banker_cards": [str(card) for card in played.banker_cards],
        "player_total": played.player_total,
        "banker_total": played.banker_total,
        "player_size": played.player_size,
        "banker_size": played.banker_size,
        "natural": played.natural,
        "winner": played.winner.name.lower(),
    }
