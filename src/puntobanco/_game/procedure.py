"""How a shoe is dealt: the burn, the cut card and the last round."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from .._support.checks import of_type, one_of, shown, whole
from .._support.words import counted
from .cards import DECK, Card
from .round import Round, deal_round

MAX_DECKS = 24
FIRST_CARD = "first-card"
TEN_BURNS = 10  # a shown ten or face burns ten cards, though it is worth no points

# The cards that the last round, or the last two, may need from behind the cut card.
_SMALLEST_CUT = {"finish": 6, "one-more": 11}
_FIELDS_ALWAYS_STORED = 5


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
        max_rounds: At most this many rounds a shoe; 1 with `burn=0` is a continuous shuffler.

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

    def __post_init__(self) -> None:
        def keep(name: str, value: object) -> None:
            object.__setattr__(self, name, value)

        keep("decks", check_decks(self.decks))
        keep("cut", whole("cut", self.cut, 0, shoe_size(self)))
        keep("after_cut", one_of("after_cut", self.after_cut, _SMALLEST_CUT))
        if not isinstance(self.burn, str):
            keep("burn", whole("burn", self.burn, 0, shoe_size(self)))
        elif self.burn != FIRST_CARD:
            raise ValueError(f'burn={shown(self.burn)} is neither "{FIRST_CARD}" nor a number')
        if self.max_rounds is not None:
            keep("max_rounds", whole("max_rounds", self.max_rounds, 1, 2**32 - 1))

        if self.cut < _SMALLEST_CUT[self.after_cut]:
            raise ValueError(
                f"cut={self.cut} leaves too few cards to finish a round; "
                f'use at least {_SMALLEST_CUT[self.after_cut]} with after_cut="{self.after_cut}"'
            )
        if largest_burn(self) >= cut_line(self):
            raise ValueError(
                f"burn={self.burn!r} can take {largest_burn(self)} cards, but cut={self.cut} "
                f"leaves only {cut_line(self)} of {shoe_size(self)} ahead of the cut card; "
                "use a smaller burn or cut, or more decks"
            )

    def __str__(self) -> str:
        limit = f", at most {self.max_rounds} a shoe" if self.max_rounds else ""
        decks = counted(self.decks, "deck")
        return f"{decks}, burn {self.burn}, cut {self.cut}, {self.after_cut}{limit}"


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
    return DECK * procedure.decks


def cut_line(procedure: Procedure) -> int:
    """How many cards lie ahead of the cut card."""
    return shoe_size(procedure) - procedure.cut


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
