"""What a shoe holds and how it is dealt: the shuffle, the burn, the cut and the last round."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from .._support.checks import about, flag, of_type, one_of, shown, whole
from .._support.words import counted
from .cards import CARDS, DECK, ZERO_POINTS, Card, parse_cards, spell
from .round import Round, deal_round
from .shuffles import check_shuffle

MAX_DECKS = 24
FIRST_CARD = "first-card"
TEN_BURNS = 10  # a shown ten or face burns ten cards, though it is worth no points
LONGEST_ROUND = 6  # cards
CONTINUOUS_ROUNDS, MAX_CONTINUOUS_ROUNDS = 80, 200  # that share a scoreboard

# The cards that the last round, or the last two, may need from behind the cut card.
_SMALLEST_CUT = {"finish": 6, "one-more": 11}
_FIELDS_ALWAYS_STORED = 5
_REMOVED_CARDS_LISTED = 12


@dataclass(frozen=True, kw_only=True)
class Procedure:
    """The house's dealing procedure. Each attribute is a keyword argument, and has a default.

    Attributes:
        decks: The decks in a shoe, 1 to 24.
        burn: "first-card" shows one card and burns its value face down (10 for a ten or a face); a
            number burns that many face down.
        cut: The cards behind the cut card: at least 11, or 6 with `after_cut="finish"`.
        after_cut: "finish" ends the shoe with the round in which the cut card comes out; "one-more"
            plays one more, unless it came out ahead of that round's first card.
        max_rounds: At most this many rounds a shoe.
        remove: Cards that the shoe lacks, and that bettors know it lacks, such as "9c 9d Kh". If
            one has no suit, as in "9 9", whatever needs suits is refused.
        shuffle: The steps by which new decks are shuffled by hand, such as "riffle*3 strip cut".
            They are riffle, strip, cut and shelf:10. By default, every order is equally likely.
        continuous: Each round comes from the whole shoe, with no burn and no cut card.
            `max_rounds` rounds, 80 by default and at most 200, count as one shoe.

    Examples:
        >>> import puntobanco as pb
        >>> print(pb.Procedure(decks=6, cut=26))
        6 decks, burn first-card, cut 26, one-more
    """

    decks: int = 8
    burn: Literal["first-card"] | int = "first-card"
    cut: int = 14
    after_cut: Literal["finish", "one-more"] = "one-more"
    max_rounds: int | None = None
    remove: str = ""
    shuffle: str | None = None
    continuous: bool = False

    def __post_init__(self) -> None:
        def keep(name: str, value: object) -> None:
            object.__setattr__(self, name, value)

        keep("decks", check_decks(self.decks))
        keep("remove", _check_removed(self.remove, self.decks))
        keep("shuffle", check_shuffle("shuffle", self.shuffle))
        keep("continuous", flag("continuous", self.continuous))
        keep("cut", whole("cut", self.cut, 0, DECK * self.decks))
        keep("after_cut", one_of("after_cut", self.after_cut, _SMALLEST_CUT))
        if not isinstance(self.burn, str):
            keep("burn", whole("burn", self.burn, 0, DECK * self.decks))
        elif self.burn != FIRST_CARD:
            raise ValueError(f'burn={shown(self.burn)} is neither "{FIRST_CARD}" nor a number')
        if self.max_rounds is not None:
            most = MAX_CONTINUOUS_ROUNDS if self.continuous else 2**32 - 1
            keep("max_rounds", whole("max_rounds", self.max_rounds, 1, most))

        if self.continuous:
            # Neither a burn nor a cut card changes this game, so all spellings of it are equal.
            keep("burn", 0)
            keep("cut", Procedure.cut)
            keep("after_cut", Procedure.after_cut)
            keep("max_rounds", self.max_rounds or CONTINUOUS_ROUNDS)
            self._check_continuous()
        else:
            self._check_burn_and_cut()

    def _check_continuous(self) -> None:
        if self.shuffle is not None:
            raise ValueError(
                f"continuous=True draws every card at random, so it cannot also be shuffled by "
                f"hand; leave out shuffle={shown(self.shuffle)}"
            )
        if shoe_size(self) < LONGEST_ROUND:
            raise ValueError(
                f"remove leaves {counted(shoe_size(self), 'card')}, too few to deal; "
                f"a round can take {LONGEST_ROUND}"
            )

    def _check_burn_and_cut(self) -> None:
        if self.cut < _SMALLEST_CUT[self.after_cut]:
            raise ValueError(
                f"cut={self.cut} leaves too few cards to finish a round; "
                f'use at least {_SMALLEST_CUT[self.after_cut]} with after_cut="{self.after_cut}"'
            )
        if self.remove and largest_burn(self) >= cut_line(self):
            raise ValueError(
                f"remove leaves {counted(shoe_size(self), 'card')}, too few to deal: "
                f"burn={self.burn!r} and cut={self.cut} need {largest_burn(self) + self.cut + 1}; "
                "remove fewer cards, or use a smaller burn or cut"
            )
        if largest_burn(self) >= cut_line(self):
            raise ValueError(
                f"burn={self.burn!r} can take {largest_burn(self)} cards, but cut={self.cut} "
                f"leaves only {cut_line(self)} of {shoe_size(self)} ahead of the cut card; "
                "use a smaller burn or cut, or more decks"
            )

    def __str__(self) -> str:
        parts = [counted(self.decks, "deck")]
        if self.remove:
            removed = self.remove.split()
            few = len(removed) <= _REMOVED_CARDS_LISTED
            parts[0] += f" less {self.remove if few else counted(len(removed), 'card')}"
        if self.shuffle is not None:
            parts.append(f"shuffled by {self.shuffle}")
        if self.continuous:
            return f"{parts[0]}, continuous, {counted(most_rounds(self), 'round')} a shoe"
        parts += [f"burn {self.burn}", f"cut {self.cut}", self.after_cut]
        if self.max_rounds:
            parts.append(f"at most {self.max_rounds} a shoe")
        return ", ".join(parts)


def _check_removed(cards: Any, decks: int) -> str:
    """The cards as text in one order, so that procedures for the same shoe are equal."""
    if cards is None or (isinstance(cards, str) and not cards):
        return ""
    with about("remove"):
        text = spell(sorted(parse_cards(cards)))
        new_decks(decks, text)  # raises if the shoe lacks one
    return text


@functools.lru_cache(maxsize=64)
def new_decks(decks: int, remove: str = "") -> tuple[Card, ...]:
    """Decks one after another, each in ascending order. A card is removed where it first comes.

    For a card given by its rank or value alone, one of the shoe's cards stands in. Only its rank
    or value may then be relied on: `starting_shoe` says how finely the shoe is known.
    """
    pack, removed = list(CARDS[:DECK] * decks), sorted(parse_cards(remove))  # whole cards first
    for card in removed:
        place = next((at for at, held in enumerate(pack) if _may_be(card, held)), None)
        if place is None:
            raise ValueError(
                f"a shoe of {counted(decks, 'deck')} does not hold "
                f"{counted(sum(_may_be(card, each) for each in removed), 'card')} of {card}"
            )
        del pack[place]
    return tuple(pack)


def _may_be(card: Card, other: Card) -> bool:
    """Whether `other` has all that is known of `card`: its suit and rank, its rank or its value."""
    if card < DECK:
        return other == card
    return (
        other.value == 0 if card == ZERO_POINTS else other < ZERO_POINTS and other.rank == card.rank
    )


def pack_procedure(procedure: Procedure) -> dict[str, Any]:
    """The one form in which files, pickles and JSON hold a procedure: arguments for `Procedure`.

    A field added after the first five is left out while it has its default, so that adding one
    changes no stored format for those who do not use it.
    """
    return {
        field.name: getattr(procedure, field.name)
        for place, field in enumerate(fields(procedure))
        if place < _FIELDS_ALWAYS_STORED or getattr(procedure, field.name) != field.default
    }


def check_decks(decks: object) -> int:
    return whole("decks", decks, 1, MAX_DECKS)


def is_infinite(decks: object) -> bool:
    """Whether `decks` says "infinite". Any other text is refused."""
    return isinstance(decks, str) and bool(one_of("decks", decks, ["infinite"]))


def check_procedure(procedure: object) -> Procedure:
    """The procedure given, or the default for None."""
    return _USUAL if procedure is None else of_type("procedure", procedure, Procedure)


def shoe_size(procedure: Procedure) -> int:
    """The cards in the shoe before any is dealt."""
    return DECK * procedure.decks - len(procedure.remove.split())


def row_size(procedure: Procedure) -> int:
    """The length of a shoe as a row of cards. A continuous shuffler's has its rounds end to end."""
    return (
        LONGEST_ROUND * (procedure.max_rounds or 0)
        if procedure.continuous
        else shoe_size(procedure)
    )


def cut_line(procedure: Procedure) -> int:
    """How many cards lie ahead of the cut card. A continuous shuffler never gets so far."""
    return row_size(procedure) - (0 if procedure.continuous else procedure.cut)


def largest_burn(procedure: Procedure) -> int:
    return procedure.burn if isinstance(procedure.burn, int) else 1 + TEN_BURNS


def most_rounds(procedure: Procedure) -> int:
    """A number of rounds that no shoe exceeds."""
    by_cards = cut_line(procedure) // 4 + 2
    return min(by_cards, procedure.max_rounds or by_cards)


def reaches_cut_card(procedure: Procedure) -> bool:
    """Whether the cut card can end a shoe, which shifts frequencies slightly from exact odds."""
    if procedure.max_rounds is None:
        return True
    number = procedure.max_rounds - 1
    deepest = largest_burn(procedure) + 6 * number
    return number > 0 and is_last_round(procedure, number, deepest - 6, deepest)


def burned(procedure: Procedure, shoe: Sequence[Card]) -> int:
    """How many cards are burned before the first round, with any that is shown."""
    if isinstance(procedure.burn, int):
        return procedure.burn
    return 1 + (shoe[0].value or TEN_BURNS)


def is_last_round(procedure: Procedure, number: int, before: int, after: int) -> bool:
    """Whether the shoe ends with round `number`, given the cards gone before and after it."""
    if number == procedure.max_rounds:
        return True
    if procedure.after_cut == "finish":
        return after > cut_line(procedure)
    return before >= cut_line(procedure)


def deal_shoe(procedure: Procedure, shoe: Sequence[Card]) -> Iterator[Round]:
    """The rounds of one shoe."""
    gone, number = burned(procedure, shoe), 1
    while True:
        played = deal_round(shoe, gone)
        yield played
        if is_last_round(procedure, number, gone, gone + played.size):
            return
        gone, number = gone + played.size, number + 1


_USUAL = Procedure()
