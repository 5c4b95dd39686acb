"""Effects of removal, and the kind of count that follows most of them."""

import functools
import math
from collections.abc import Sequence
from fractions import Fraction

from ..._engine.pricing.exact.enumeration import Enumeration
from ..._engine.pricing.tables.tabulate import TabulatedBet, tabulate
from ..._game.cards import DECK
from ..._game.catalogue import BetLike, find_bet
from ..._game.composition import COARSER, Composition, merged
from ..._game.tags import COLOUR, COUNT_KINDS, CountKind

_CARDS = [divmod(card, 4) for card in range(DECK)]  # rank and suit

# Ways to swap cards that may leave a bet's odds unchanged: two of ranks, and two of suits. If the
# first of a pair changes nothing, the second cannot either.
_SWAPS = (
    (
        [4 * ((rank + 1) % 13) + suit for rank, suit in _CARDS],
        [4 * (rank if rank < 9 else 9 + rank % 4) + suit for rank, suit in _CARDS],  # tens only
    ),
    (
        [4 * rank + (1, 3, 0, 2)[suit] for rank, suit in _CARDS],  # the colours change places
        [4 * rank + 3 - suit for rank, suit in _CARDS],  # within each colour
    ),
)
# A shoe with no symmetry: no two cards of a rank or of a suit are equally many, and nor are any two
# ranks, suits or colours.
_ASYMMETRIC_SHOE = [1 + (rank * (suit + 2) + 4 * suit**2) % 41 for rank, suit in _CARDS]


def countable(given: BetLike, study: str) -> TabulatedBet:
    """The bet, tabulated. `study` names the caller, for the refusal of a bet with multipliers."""
    bet = find_bet(given)
    if bet.multipliers is not None:
        raise ValueError(
            f"{study} cannot take bet {bet.name!r}, which has multipliers: counting needs each "
            "line to have one pay; fees and offers are no obstacle"
        )
    return tabulate(bet)


def exact_lines(bet: TabulatedBet, counts: Sequence[int]) -> Sequence[int]:
    """The ways in which each line pays, in a round drawn at random from these cards."""
    return Enumeration(merged(counts, bet.table.shape.kinds)).lines(bet)


def exact_return(bet: TabulatedBet, counts: Sequence[int]) -> Fraction:
    """What a wager of one unit is expected to win, in a round drawn at random from these cards.

    Only the rounds in which the bet is offered count. It is 0 if there are none.
    """
    made = bet.made(exact_lines(bet, counts))
    return bet.mean(made) if any(made) else Fraction()


@functools.lru_cache(maxsize=64)
def _equivalent_cards(bet: TabulatedBet) -> Sequence[int]:
    """For each card, the lowest card that a bet on suits treats in the same way.

    An analysis of suits is slow, so only those cards are analysed. Swapped cards count as the same
    if every line of the bet keeps its exact count in a shoe with no symmetry.
    """
    lines, first = Enumeration(_ASYMMETRIC_SHOE).lines(bet), list(range(DECK))
    for swaps in _SWAPS:
        for swapped in swaps:
            if Enumeration([_ASYMMETRIC_SHOE[card] for card in swapped]).lines(bet) == lines:
                for _ in range(13):  # the longest cycle
                    first = [min(first[card], first[other]) for card, other in enumerate(swapped)]
                break
    return first


def _alike_in(bet: TabulatedBet, shoe: Composition) -> Sequence[int]:
    """For each of the shoe's kinds of card, the lowest kind that has the same effect on the bet."""
    read_as = COARSER[len(shoe.counts), bet.table.shape.kinds]
    if bet.table.shape.kinds == DECK and len(set(shoe.counts)) == 1:
        return _equivalent_cards(bet)  # which an uneven shoe would tell apart
    return [read_as.index(kind) for kind in read_as]


@functools.lru_cache(maxsize=64)
def card_effects(bet: TabulatedBet, shoe: Composition) -> tuple[Fraction, ...]:
    """The effect of removal for each of the shoe's kinds of card; 0 for a kind that it lacks."""
    before, effects = exact_return(bet, shoe.counts), dict[int, Fraction]()
    alike = _alike_in(bet, shoe)
    for kind, held in enumerate(shoe.counts):
        if held and alike[kind] not in effects:
            left = [cards - (other == kind) for other, cards in enumerate(shoe.counts)]
            effects[alike[kind]] = exact_return(bet, left) - before
    return tuple(effects[alike[k]] if held else Fraction() for k, held in enumerate(shoe.counts))


def removal_effects(bet: TabulatedBet, shoe: Composition, kind: CountKind) -> tuple[Fraction, ...]:
    """For each group of cards that has a tag, the mean effect of removing one of them.

    It is 0 for a group that the shoe lacks.
    """
    totals = [e * held for e, held in zip(card_effects(bet, shoe), shoe.counts, strict=True)]
    groups = zip(kind.sums(totals), kind.sums(shoe.counts), strict=True)
    return tuple(Fraction(total, held or 1) for total, held in groups)


def _effect_variance(bet: TabulatedBet, shoe: Composition, kind: CountKind) -> Fraction:
    """The variance of the effects over the shoe, once each card is given its group's mean."""
    groups = zip(removal_effects(bet, shoe, kind), kind.sums(shoe.counts), strict=True)
    return Fraction(sum(effect**2 * held for effect, held in groups), shoe.size)


def best_kind(bet: TabulatedBet, shoe: Composition) -> CountKind:
    """The kind of count that captures most of the effects; the simplest, if several tie."""
    known = (kind for kind in COUNT_KINDS.values() if kind.kinds <= len(shoe.counts))
    return max(known, key=lambda kind: _effect_variance(bet, shoe, kind))


def treats_colours_alike(bet: TabulatedBet, decks: int) -> bool:
    """Whether the bet reads suits, and yet red and black cards have no effect in whole decks."""
    whole = Composition.full(decks=decks)
    return bet.table.shape.kinds == DECK and not any(removal_effects(bet, whole, COLOUR))


def gains_from_colour_surplus(bet: TabulatedBet, decks: int) -> bool:
    """Whether a surplus of either colour helps the bet, and more than the best tags would.

    A counter bets only on unusual shoes, so both gains are compared two standard deviations from
    the mean with 49 cards left. The colours then stand 9 to 5.
    """
    if not treats_colours_alike(bet, decks):
        return False
    whole, uneven = Composition.full(decks=decks), [(9, 5)[colour] for colour in COLOUR.group_of]
    gain = exact_return(bet, uneven) - exact_return(bet, [7] * DECK)
    spread = math.sqrt(_effect_variance(bet, whole, best_kind(bet, whole)))
    return gain > 2 * spread * DECK * decks / 7
